#include "lib/light.glsl"
#include "lib/places.glsl"
#include "lib/tables.glsl"

// `gains` are for light, from the middle to a corner, which the map puts at the distances 0 and 1. What they lift past a
// knee is compressed, so that white stays white and nothing clips.
inline vec3 radial_gain(vec3 c, ivec2 at, vec3 to_x, vec3 to_y, Table gains, int points) {
    vec2 p = mapped(at, to_x, to_y);
    float gain = along_curve(gains, 0, points, sqrt(dot(p, p)));
    c = vec3(to_linear(c.r), to_linear(c.g), to_linear(c.b)) * gain;
    float knee = 0.6f;
    float over = max(largest(c) - knee, 0.0f);
    float bend = 1.0f / (1.0f - knee) - 1.0f / (max(gain, 1.0f) - knee);
    c = c * ((knee + over / (1.0f + bend * over)) / (knee + over));
    return vec3(to_encoded(c.r), to_encoded(c.g), to_encoded(c.b));
}
