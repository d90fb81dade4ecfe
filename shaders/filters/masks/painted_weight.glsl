#include "lib/places.glsl"

// Strokes are painted in 16 bits, of which red holds the lower eight and green the upper.
inline vec3 painted_weight(vec3 color) {
    return vec3((floor(color.r * 255.0f + 0.5f) + floor(color.g * 255.0f + 0.5f) * 256.0f) * (1.0f / 65535.0f));
}
