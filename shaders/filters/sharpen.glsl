#include "lib/shared.glsl"

inline vec4 sharpen(vec4 blurred, vec4 original, float amount, float threshold) {
    vec3 detail = rgb(original) - rgb(blurred);
    // Taking the threshold off, not switching at it, leaves no seam where detail crosses it.
    return vec4(rgb(original) + amount * (detail - clamp(detail, -threshold, threshold)), original.a);
}
