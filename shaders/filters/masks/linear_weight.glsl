#include "lib/places.glsl"

// `along` is 0 at the first point and 1 at the second.
inline vec3 linear_weight(vec3 /*color*/, ivec2 at, vec3 along) {
    return vec3(fading(0.0f, 1.0f, mapped(at, along, along).x));
}
