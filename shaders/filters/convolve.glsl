#include "lib/shared.glsl"

// With `keeps_alpha` the colours are straight, and a neighbour stands in for the centre only as far as it is opaque.
// That suits weights that are negative or do not sum to 1, which make no sense of alpha.
inline vec4 convolve(Pixels source, ivec2 at, Table weights, int columns, int rows, float offset, int keeps_alpha) {
    vec4 centre = load(source, at);
    vec4 sum = vec4(0.0f);
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            vec4 other = load(source, at + ivec2(column - columns / 2, row - rows / 2));
            sum += fetch(weights, row * columns + column) * (keeps_alpha != 0 ? mix(centre, other, other.a) : other);
        }
    }
    return vec4(rgb(sum) + offset, keeps_alpha != 0 ? centre.a : sum.a);
}
