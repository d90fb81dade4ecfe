#include "lib/places.glsl"

// Each cell has the weight as a linear function of the colour. What the filter leaks across an edge is cut off.
inline vec3 refined_weight(vec3 color, ivec2 at, vec2 to_cells, Table grid, int columns, int rows) {
    vec2 p = (vec2(at) + 0.5f) * to_cells;
    vec3 slopes = vec3(in_grid(grid, columns, rows, 4, 0, p), in_grid(grid, columns, rows, 4, 1, p),
                       in_grid(grid, columns, rows, 4, 2, p));
    float weight = dot(slopes, saturate(color)) + in_grid(grid, columns, rows, 4, 3, p);
    return vec3(saturate(2.0f * weight - 0.5f));
}
