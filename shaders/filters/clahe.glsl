#include "lib/tables.glsl"

// `maps` holds a curve of 256 points for each tile, row by row. A pixel blends those of the four nearest tiles.
inline vec3 clahe(vec3 c, ivec2 at, vec2 tiles_per_pixel, Table maps, int tiles) {
    vec2 position = clamp((vec2(at) + 0.5f) * tiles_per_pixel - 0.5f, 0.0f, float(tiles - 1));
    int left = int(position.x);
    int top = int(position.y);
    int right = min(left + 1, tiles - 1);
    int bottom = min(top + 1, tiles - 1);
    vec2 part = position - vec2(ivec2(left, top));
    float grey = luma(c);
    float upper = mix(along_curve(maps, 256 * (top * tiles + left), 256, grey),
                      along_curve(maps, 256 * (top * tiles + right), 256, grey), part.x);
    float lower = mix(along_curve(maps, 256 * (bottom * tiles + left), 256, grey),
                      along_curve(maps, 256 * (bottom * tiles + right), 256, grey), part.x);
    return c + (mix(upper, lower, part.y) - grey);
}
