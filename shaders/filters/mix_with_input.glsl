#include "lib/shared.glsl"

// The `mix` of a step that may change alpha: each side counts by how opaque it is.
inline vec4 mix_with_input(vec4 result, vec4 original, float amount) {
    return unpremultiply(mix(premultiply(original), premultiply(result), amount));
}
