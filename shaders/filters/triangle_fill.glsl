#include "lib/triangle_grid.glsl"

inline vec4 triangle_fill(Pixels means, ivec2 at, Table bands, Table slants, int side) {
    return load(means, ivec2(triangle_at(at.x, at.y, slants, side), int(fetch(bands, at.y))));
}
