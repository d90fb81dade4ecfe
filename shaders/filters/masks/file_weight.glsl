#include "lib/places.glsl"

inline vec4 file_weight(vec4 c, int of_alpha) {
    return vec4(vec3(saturate(of_alpha != 0 ? c.a : luma(rgb(c)))), 1.0f);
}
