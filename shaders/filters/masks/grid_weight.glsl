#include "lib/places.glsl"

// A network's small grid, stretched over the original. The values from `none` to `full` become 0 to 1.
inline vec3 grid_weight(vec3 /*color*/, ivec2 at, vec3 to_x, vec3 to_y, Table grid, int columns, int rows, float none,
                        float full) {
    return vec3(saturate((in_grid(grid, columns, rows, 1, 0, mapped(at, to_x, to_y)) - none) / (full - none)));
}
