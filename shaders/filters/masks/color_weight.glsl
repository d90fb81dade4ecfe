#include "lib/places.glsl"

// Luma counts half as much as the two colour differences, so that a surface is found in light and in shade.
inline vec3 color_weight(vec3 color, vec3 wanted, float tolerance, float softness) {
    vec3 difference = saturate(color) - wanted;
    float level = luma(difference);
    vec3 apart = vec3(0.5f * level, difference.r - level, difference.b - level);
    return vec3(fading(tolerance, tolerance + softness, sqrt(dot(apart, apart))));
}
