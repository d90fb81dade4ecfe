// The HSL hexagon: a colour is its smallest channel, its chroma, and a hue in turns.
#ifndef HSL_GLSL
#define HSL_GLSL
#include "lib/shared.glsl"

// From -1/6 to 5/6.
inline float hue_of(vec3 c, float high, float chroma) {
    float from_green = c.b - c.r + 2.0f * chroma;
    float from_blue = c.r - c.g + 4.0f * chroma;
    // Adding to the divisor is cheaper on a GPU than asking whether it is zero.
    return (c.r == high ? c.g - c.b : c.g == high ? from_green : from_blue) / (6.0f * chroma + 1e-20f);
}

inline vec3 from_hue(float turns, float low, float chroma) {
    float sixths = 6.0f * (turns - floor(turns));
    return low + chroma * saturate(vec3(abs(sixths - 3.0f) - 1.0f, 2.0f - abs(sixths - 2.0f), 2.0f - abs(sixths - 4.0f)));
}

#endif
