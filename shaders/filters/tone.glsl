#include "lib/tables.glsl"

// The bilateral grid of engine/filters/color/tone_grid.hpp: the mean luma and the mean darkest channel of the pixels that
// are near a place and near a luma.
inline vec2 grid_column(Table grid, int column, int levels, float level) {
    int below = min(int(level), levels - 2);
    int at = 2 * (column * levels + below);
    return mix(vec2(fetch(grid, at), fetch(grid, at + 1)), vec2(fetch(grid, at + 2), fetch(grid, at + 3)), level - float(below));
}

inline vec2 surroundings(Table grid, int side, int levels, vec2 place, float grey) {
    int left = min(int(place.x), side - 2);
    int top = min(int(place.y), side - 2);
    int column = top * side + left;
    float level = grey * float(levels - 1);
    float across = place.x - float(left);
    vec2 upper = mix(grid_column(grid, column, levels, level), grid_column(grid, column + 1, levels, level), across);
    vec2 lower = mix(grid_column(grid, column + side, levels, level), grid_column(grid, column + side + 1, levels, level), across);
    return mix(upper, lower, place.y - float(top));
}

// `gains` has `points` factors, for surroundings from black to twice white.
inline vec3 tone(vec3 c, ivec2 at, vec2 cells_per_pixel, Table grid, int side, int levels, Table gains, int points,
                 vec3 haze, float dehaze, float clarity, float whites, float blacks) {
    float grey = saturate(luma(c));
    vec2 around = surroundings(grid, side, levels, (vec2(at) + 0.5f) * cells_per_pixel, grey);
    // A large difference belongs to an edge, and would be drawn as a line if it were treated as detail.
    float detail = grey - around.x;
    detail = detail / (1.0f + 7.0f * abs(detail));

    // Where even the darkest channel is bright, haze has been added to the light (He, Sun and Tang, 2009).
    float through = 1.0f - 0.55f * max(dehaze, 0.0f) * saturate(around.y / largest(haze));
    vec3 clear = haze + (c - haze) * ((1.0f + 0.4f * min(dehaze, 0.0f)) / through);
    c = max(clear, min(c, 0.3f * c));

    // The surroundings choose the gain, so detail is kept. A vivid red is no shadow, though its luma is low. The gain
    // stops short of pushing a channel past white.
    float gain = along_curve(gains, 0, points, 0.5f * (mix(luma(c), largest(c), 0.4f) - detail));
    c = c * min(gain, max(1.0f, 1.0f / max(largest(c), 0.01f)));

    grey = saturate(luma(c));
    float dark = (1.0f - grey) * (1.0f - grey);
    c = c * (1.0f + clarity * detail * min(4.0f * (1.0f - grey), 1.0f) / max(grey, 0.25f) + whites * grey * grey);
    return c + blacks * dark * dark;
}
