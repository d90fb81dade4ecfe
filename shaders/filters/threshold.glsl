#include "lib/shared.glsl"

inline vec3 threshold(vec3 c, float level) {
    return vec3(luma(c) >= level ? 1.0f : 0.0f);
}
