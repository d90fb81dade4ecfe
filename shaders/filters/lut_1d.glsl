#include "lib/tables.glsl"

inline vec3 lut_1d(vec3 c, Table table, int points, vec3 low, vec3 gain) {
    return along_curves(table, points, (c - low) * gain);
}
