#include "lib/places.glsl"

inline vec3 evened_shading(vec3 c, ivec2 at, vec2 to_cells, Table grid, int columns, int rows) {
    vec2 p = (vec2(at) + 0.5f) * to_cells;
    return c * vec3(in_grid(grid, columns, rows, 3, 0, p), in_grid(grid, columns, rows, 3, 1, p), in_grid(grid, columns, rows, 3, 2, p));
}
