#include "lib/tables.glsl"

inline vec3 lut_shaped(vec3 c, Table shaper, int points, vec3 shaper_low, vec3 shaper_gain, Table cube, int side,
                       vec3 cube_low, vec3 cube_gain) {
    return within_cube(cube, side, (along_curves(shaper, points, (c - shaper_low) * shaper_gain) - cube_low) * cube_gain);
}
