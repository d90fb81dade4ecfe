// The HSL hexagon. A hue is kept in sixths of a turn times the chroma, which saves every division.
#ifndef HSL_GLSL
#define HSL_GLSL
#include "lib/shared.glsl"

// From -chroma to 5 chroma.
inline float scaled_hue(vec3 c, float high, float chroma) {
    float from_red = c.g - c.b;
    float from_green = c.b - c.r + 2.0f * chroma;
    float from_blue = c.r - c.g + 4.0f * chroma;
    float otherwise = c.g == high ? from_green : from_blue;
    return c.r == high ? from_red : otherwise;
}

// `angle` is a scaled hue from -chroma to 11 chroma.
inline vec3 from_scaled_hue(float angle, float low, float chroma) {
    float turn = 6.0f * chroma;
    float wrapped = angle >= 5.0f * chroma ? angle - turn : angle;
    // Each channel is full within a sixth of its primary, and gone at two sixths. Blue's reach crosses the seam.
    float from_red = min(abs(wrapped), turn - wrapped);
    float from_green = abs(wrapped - 2.0f * chroma);
    float from_blue = min(abs(wrapped - 4.0f * chroma), wrapped + 2.0f * chroma);
    return low + clamp(2.0f * chroma - vec3(from_red, from_green, from_blue), 0.0f, chroma);
}

#endif
