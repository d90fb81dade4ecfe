#include "lib/light.glsl"

inline vec3 linear_gain(vec3 c, vec3 gain) {
    return vec3(to_encoded(to_linear(c.r) * gain.r), to_encoded(to_linear(c.g) * gain.g),
                to_encoded(to_linear(c.b) * gain.b));
}
