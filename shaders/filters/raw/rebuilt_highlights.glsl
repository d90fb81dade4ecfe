#include "lib/places.glsl"

// A channel that has clipped is raised to what the others and the colour of the surroundings suggest. `grid` has that
// colour, and `limits` are where the channels clip. With nothing left to go by, it fades to grey.
inline vec3 rebuilt_highlights(vec3 c, ivec2 at, vec2 to_cells, Table grid, int columns, int rows, vec3 limits) {
    vec2 p = (vec2(at) + 0.5f) * to_cells;
    vec3 level = c / limits;
    vec3 sound = vec3(fading(0.93f, 0.99f, level.r), fading(0.93f, 0.99f, level.g), fading(0.93f, 0.99f, level.b));
    vec3 hue = vec3(in_grid(grid, columns, rows, 3, 0, p), in_grid(grid, columns, rows, 3, 1, p), in_grid(grid, columns, rows, 3, 2, p));
    vec3 suggested = hue * (dot(c, sound + 1e-4f) / dot(hue, sound + 1e-4f));
    c = mix(max(c, min(suggested, 8.0f * limits)), c, sound);
    return mix(vec3(largest(c)), c, fading(0.7f, 0.97f, smallest(level)));
}
