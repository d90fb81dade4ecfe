#include "lib/hsl.glsl"

// `sixths` of a turn, from 0 to 6.
inline vec3 hue(vec3 c, float sixths) {
    float low = smallest(c);
    float high = largest(c);
    float chroma = high - low;
    return from_scaled_hue(scaled_hue(c, high, chroma) + sixths * chroma, low, chroma);
}
