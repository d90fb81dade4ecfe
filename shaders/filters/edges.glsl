#include "lib/shared.glsl"

inline vec4 edges(Pixels source, ivec2 at, float gain) {
    vec3 falling = rgb(load(source, at + ivec2(1, 1)) - load(source, at + ivec2(-1, -1)));
    vec3 rising = rgb(load(source, at + ivec2(1, -1)) - load(source, at + ivec2(-1, 1)));
    vec3 across = falling + rising + 2.0f * rgb(load(source, at + ivec2(1, 0)) - load(source, at + ivec2(-1, 0)));
    vec3 down = falling - rising + 2.0f * rgb(load(source, at + ivec2(0, 1)) - load(source, at + ivec2(0, -1)));
    return premultiply(vec4(gain * sqrt(across * across + down * down), load(source, at).a));
}
