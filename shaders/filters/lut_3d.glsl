#include "lib/tables.glsl"

inline vec3 lut_3d(vec3 c, Table cube, int side, vec3 low, vec3 gain) {
    return within_cube(cube, side, (c - low) * gain);
}
