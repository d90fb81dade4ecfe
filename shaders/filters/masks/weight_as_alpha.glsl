#include "lib/places.glsl"

inline vec4 weight_as_alpha(vec4 c, vec4 weight) {
    return vec4(rgb(c), weight.r);
}
