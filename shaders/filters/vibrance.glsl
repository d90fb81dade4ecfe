#include "lib/shared.glsl"

inline vec3 vibrance(vec3 c, float amount) {
    float grey = luma(c);
    float dullness = 1.0f - saturate(largest(c) - smallest(c));
    return grey + (c - grey) * (1.0f + amount * dullness);
}
