#ifndef CUBIC_GLSL
#define CUBIC_GLSL
#include "lib/shared.glsl"

inline vec4 catmull_rom(vec4 a, vec4 b, vec4 c, vec4 d, float t) {
    float s = 1.0f - t;
    return (-0.5f * t * s * s) * a + (1.0f + t * t * (1.5f * t - 2.5f)) * b + (1.0f + s * s * (1.5f * s - 2.5f)) * c +
           (-0.5f * s * t * t) * d;
}

inline vec4 along_row(Pixels source, int x, int y, float t) {
    return catmull_rom(load(source, ivec2(x - 1, y)), load(source, ivec2(x, y)), load(source, ivec2(x + 1, y)),
                       load(source, ivec2(x + 2, y)), t);
}

// At `part` of a pixel beyond the pixel (x, y).
inline vec4 cubic_at(Pixels source, int x, int y, vec2 part) {
    return catmull_rom(along_row(source, x, y - 1, part.x), along_row(source, x, y, part.x),
                       along_row(source, x, y + 1, part.x), along_row(source, x, y + 2, part.x), part.y);
}

#endif
