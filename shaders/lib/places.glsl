#ifndef PLACES_GLSL
#define PLACES_GLSL
#include "lib/shared.glsl"

// A pixel's place after an affine map.
inline vec2 mapped(ivec2 at, vec3 to_x, vec3 to_y) {
    vec3 pixel = vec3(float(at.x), float(at.y), 1.0f);
    return vec2(dot(pixel, to_x), dot(pixel, to_y));
}

// How far along a segment, from 0 to 1, its point nearest to `p` lies. Both count from the segment's start.
inline float nearest_along(vec2 p, vec2 segment) {
    return saturate(dot(p, segment) / max(dot(segment, segment), 1e-20f));
}

// 1 up to `inner`, 0 from `outer`, and smooth between them.
inline float fading(float inner, float outer, float away) {
    float t = saturate((outer - away) / max(outer - inner, 1e-9f));
    return t * t * (3.0f - 2.0f * t);
}

// Bilinear, in a grid of `channels` numbers a cell whose first cell covers (0, 0) to (1, 1).
inline float in_grid(Table grid, int columns, int rows, int channels, int channel, vec2 p) {
    float x = clamp(p.x - 0.5f, 0.0f, float(columns - 1));
    float y = clamp(p.y - 0.5f, 0.0f, float(rows - 1));
    int first = (int(y) * columns + int(x)) * channels + channel;
    int right = int(x) + 1 < columns ? channels : 0;
    int below = first + (int(y) + 1 < rows ? columns * channels : 0);
    return mix(mix(fetch(grid, first), fetch(grid, first + right), x - floor(x)),
               mix(fetch(grid, below), fetch(grid, below + right), x - floor(x)), y - floor(y));
}

#endif
