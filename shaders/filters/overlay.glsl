#include "lib/shared.glsl"

inline vec4 overlay_pixel(Table image, vec2 last, float x, float y) {
    int index = 4 * (int(min(y, last.y)) * (int(last.x) + 1) + int(min(x, last.x)));
    return vec4(fetch(image, index), fetch(image, index + 1), fetch(image, index + 2), fetch(image, index + 3));
}

// `image` is premultiplied, and `last` is its last pixel. It is stretched over `extent` pixels from `corner`, and
// `ratio` is its size over that, which a GPU would not divide exactly.
inline vec4 overlay(vec4 c, ivec2 at, vec2 corner, vec2 extent, Table image, vec2 last, vec2 ratio, float opacity) {
    vec2 within = vec2(at) - corner;
    if (within.x < 0.0f || within.y < 0.0f || within.x >= extent.x || within.y >= extent.y) {
        return c;
    }
    vec2 position = max((within + 0.5f) * ratio - 0.5f, 0.0f);
    float x = floor(position.x);
    float y = floor(position.y);
    vec4 upper = mix(overlay_pixel(image, last, x, y), overlay_pixel(image, last, x + 1.0f, y), position.x - x);
    vec4 lower = mix(overlay_pixel(image, last, x, y + 1.0f), overlay_pixel(image, last, x + 1.0f, y + 1.0f), position.x - x);
    vec4 over = mix(upper, lower, position.y - y) * opacity;
    return over.a > 0.0f ? unpremultiply(over + premultiply(c) * (1.0f - over.a)) : c;
}
