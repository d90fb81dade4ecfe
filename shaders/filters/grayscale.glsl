#include "lib/shared.glsl"

inline vec3 grayscale(vec3 c) {
    return vec3(luma(c));
}
