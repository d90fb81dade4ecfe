#include "lib/shared.glsl"

// A power below 1 is infinitely steep at 0, where it would magnify rounding, so the curve starts with a short line.
inline float with_gamma(float x, float exponent) {
    const float toe = 1.0f / 4096.0f;
    return pow(max(x, toe), exponent) * min(x * (1.0f / toe), 1.0f);
}

inline vec3 levels(vec3 c, float black, float gain, float exponent, float output_black, float output_range) {
    vec3 x = saturate((c - black) * gain);
    return output_black +
           output_range * vec3(with_gamma(x.r, exponent), with_gamma(x.g, exponent), with_gamma(x.b, exponent));
}
