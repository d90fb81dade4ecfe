#include "lib/warp.glsl"

inline vec4 warp(Pixels source, ivec2 at, Table grid, int columns, int rows, float per_cell, vec2 size, int fades) {
    return warped(source, at, grid, columns, rows, per_cell, 1, 0, size, fades);
}
