#include "lib/warp.glsl"

inline vec4 warp_each_color(Pixels source, ivec2 at, Table grid, int columns, int rows, float per_cell, vec2 size, int fades) {
    vec4 green = warped(source, at, grid, columns, rows, per_cell, 3, 1, size, fades);
    vec4 red = warped(source, at, grid, columns, rows, per_cell, 3, 0, size, fades);
    vec4 blue = warped(source, at, grid, columns, rows, per_cell, 3, 2, size, fades);
    // Where the three differ in alpha, the colours stay multiplied by green's.
    return vec4(red.a > 0.01f ? red.r * (green.a / red.a) : green.r, green.g, blue.a > 0.01f ? blue.b * (green.a / blue.a) : green.b, green.a);
}
