#include "lib/tables.glsl"

// The curve moves the largest and the smallest channel, and the third keeps its place between them. It spans 0 to `range`.
inline vec3 hue_keeping_curve(vec3 c, Table curve, int points, float range) {
    float low = along_curve(curve, 0, points, smallest(c) / range);
    float high = along_curve(curve, 0, points, largest(c) / range);
    return low + (c - smallest(c)) * ((high - low) / max(largest(c) - smallest(c), 1e-6f));
}
