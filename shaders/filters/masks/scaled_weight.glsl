#include "lib/places.glsl"

inline vec3 scaled_weight(vec3 weight, float gain, float offset) {
    return vec3(saturate(weight.r * gain + offset));
}
