// A mosaic is worked on in a frame that starts at the first cell of its pattern, and has a margin all round. `columns` and
// `rows` have two numbers for each of the frame's: where it is in the photo, and its share of an index into the pattern.
#ifndef MOSAIC_GLSL
#define MOSAIC_GLSL
#include "lib/shared.glsl"

inline ivec2 in_photo(Table columns, Table rows, ivec2 at) {
    return ivec2(int(fetch(columns, 2 * at.x)), int(fetch(rows, 2 * at.y)));
}

inline int in_pattern(Table columns, Table rows, ivec2 at) {
    return int(fetch(columns, 2 * at.x + 1) + fetch(rows, 2 * at.y + 1));
}

// 1 in the channel that a sample of this colour stands for.
inline vec3 channel_of(float color) {
    return vec3(color == 0.0f ? 1.0f : 0.0f, color == 1.0f ? 1.0f : 0.0f, color == 2.0f ? 1.0f : 0.0f);
}

inline vec4 near(Pixels source, ivec2 at, int x, int y) {
    return load(source, at + ivec2(x, y));
}

#endif
