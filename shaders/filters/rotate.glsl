#include "lib/cubic.glsl"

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
    vec4 c = cubic_at(source, int(whole.x), int(whole.y), part);
    // How much of this pixel the photo covers.
    vec2 covered = clamp(min(whole + 1.0f + part, size - whole - part), 0.0f, 1.0f);
    return c * (cropped != 0 ? 1.0f : covered.x * covered.y);
}
