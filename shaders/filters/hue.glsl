#include "lib/hsl.glsl"

inline vec3 hue(vec3 c, float turns) {
    float low = smallest(c);
    float high = largest(c);
    return from_hue(hue_of(c, high, high - low) + turns, low, high - low);
}
