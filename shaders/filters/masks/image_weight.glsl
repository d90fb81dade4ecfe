#include "lib/places.glsl"

// Bilinear, at the place that the map gives. `last` is the image's last pixel.
inline vec4 image_weight(Pixels source, ivec2 at, vec3 to_x, vec3 to_y, vec2 last) {
    vec2 p = min(max(mapped(at, to_x, to_y) - 0.5f, 0.0f), last);
    ivec2 first = ivec2(int(p.x), int(p.y));
    vec4 upper = mix(load(source, first), load(source, first + ivec2(1, 0)), p.x - floor(p.x));
    vec4 lower = mix(load(source, first + ivec2(0, 1)), load(source, first + ivec2(1, 1)), p.x - floor(p.x));
    return mix(upper, lower, p.y - floor(p.y));
}
