#include "lib/places.glsl"

inline vec3 luminance_weight(vec3 color, float low, float high, float softness) {
    float level = saturate(luma(color));
    return vec3(fading(0.0f, softness, max(low - level, level - high)));
}
