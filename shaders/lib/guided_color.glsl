#ifndef GUIDED_COLOR_GLSL
#define GUIDED_COLOR_GLSL
#include "lib/mosaic.glsl"

// How much of green's detail a colour has, from the sums of green, the colour, their product and green squared over
// `count` samples. It is 1 where green is flat. Vivid edges have less, and would otherwise get zippers (Kiku and others, 2013).
inline float slope_of(vec4 sums, float count) {
    vec4 means = sums / count;
    float prior = 0.002f * means.r * means.r + 1e-9f;
    return clamp((means.b - means.r * means.g + prior) / (max(means.a - means.r * means.r, 0.0f) + prior), 0.0f, 1.2f);
}

// Of a pixel that has its sample in red, and green in green.
inline vec4 moments_of(vec4 c) {
    return vec4(c.g, c.r, c.g * c.r, c.g * c.g);
}

#endif
