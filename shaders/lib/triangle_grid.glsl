// A grid of equilateral triangles in horizontal bands. Triangle n of a band is centred n half sides from the left.
// Lengths are whole 64ths of a pixel, so that every device puts each pixel in the same triangle.
#ifndef TRIANGLE_GRID_GLSL
#define TRIANGLE_GRID_GLSL

// In each row of pixels, the slanted edges lie `slants[y]` to either side of each multiple of `side`. The true
// slant is a fraction more, so one side rounds it up and the other down, and both are then exact.
inline int triangle_at(int x, int y, Table slants, int side) {
    int slant = int(fetch(slants, y));
    int centre = 64 * x + 32;
    return (centre - (slant + 1) + side) / side + (centre + slant) / side;
}

#endif
