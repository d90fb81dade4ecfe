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

// A pixel's place in the input is the sum of an entry of `columns` and one of `rows`. Each holds whole x and y, then
// their fractions, because one float is too coarse for a place in a large photo.
inline vec4 rotate(Pixels source, ivec2 at, Table columns, Table rows, vec2 size, int cropped) {
    vec2 whole = vec2(fetch(columns, 4 * at.x), fetch(columns, 4 * at.x + 1)) +
                 vec2(fetch(rows, 4 * at.y), fetch(rows, 4 * at.y + 1));
    vec2 part = vec2(fetch(columns, 4 * at.x + 2), fetch(columns, 4 * at.x + 3)) +
                vec2(fetch(rows, 4 * at.y + 2), fetch(rows, 4 * at.y + 3));
    vec2 carry = vec2(floor(part.x), floor(part.y));
    whole = whole + carry;
    part = part - carry;
    int x = int(whole.x);
    int y = int(whole.y);
    vec4 c = catmull_rom(along_row(source, x, y - 1, part.x), along_row(source, x, y, part.x),
                         along_row(source, x, y + 1, part.x), along_row(source, x, y + 2, part.x), part.y);
    // How much of this pixel the photo covers.
    vec2 covered = clamp(min(whole + 1.0f + part, size - whole - part), 0.0f, 1.0f);
    return c * (cropped != 0 ? 1.0f : covered.x * covered.y);
}
