// A warp's grid has, for every `cell`th pixel, the step to where that pixel comes from: x and y, for each of `planes`.
#ifndef WARP_GLSL
#define WARP_GLSL
#include "lib/cubic.glsl"
#include "lib/places.glsl"

inline vec4 warped(Pixels source, ivec2 at, Table grid, int columns, int rows, float per_cell, int planes, int plane, vec2 size,
                   int fades) {
    vec2 p = vec2(at) * per_cell + 0.5f;
    vec2 step = vec2(in_grid(grid, columns, rows, 2 * planes, 2 * plane, p), in_grid(grid, columns, rows, 2 * planes, 2 * plane + 1, p));
    vec2 whole = vec2(floor(step.x), floor(step.y));
    vec2 from = vec2(at) + whole;
    vec2 covered = clamp(min(from + 1.0f + (step - whole), size - from - (step - whole)), 0.0f, 1.0f);
    from = min(max(from, -2.0f), size);
    return cubic_at(source, int(from.x), int(from.y), step - whole) * (fades != 0 ? covered.x * covered.y : 1.0f);
}

#endif
