// The HSL hexagon: a colour is its smallest channel, its chroma, and a hue in turns.
#ifndef HSL_GLSL
#define HSL_GLSL
#include "lib/shared.glsl"

// From -1/6 to 5/6.
inline float hue_of(vec3 c, float high, float chroma) {
    float rising = c.r == high ? c.g - c.b : c.g == high ? c.b - c.r : c.r - c.g;
    float primary = c.r == high ? 0.0f : c.g == high ? 1.0f / 3.0f : 2.0f / 3.0f;
    // Adding to the divisor is cheaper on a GPU than asking whether it is zero.
    return primary + rising / (6.0f * chroma + 1e-20f);
}

inline vec3 from_hue(float turns, float low, float chroma) {
    float sixths = 6.0f * (turns - floor(turns));
    return low + chroma * saturate(vec3(abs(sixths - 3.0f) - 1.0f, 2.0f - abs(sixths - 2.0f), 2.0f - abs(sixths - 4.0f)));
}

#endif
