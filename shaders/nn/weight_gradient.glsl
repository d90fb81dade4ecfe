// The gradient of a convolution's weights: the transposed left matrix of implicit_product.glsl times the gradient of the
// result, so the sum runs over pixels. A workgroup makes TILE_PIXELS rows (here, products of the kernel) of TILE_OUTPUTS
// columns, from one slice of the pixels. Later layers add the slices up, in a fixed order that atomics would not keep.

#include "nn/convolution.glsl"

layout(local_size_x = THREADS) in;

#define IMAGES COUNT(4)
#define RESULT_ROWS COUNT(7)
#define RESULT_COLUMNS COUNT(8)

// In vectors of four.
const int TALL = TILE_PIXELS / 4;
const int WIDE = TILE_OUTPUTS / 4;
const int ACROSS = WIDE / VECTORS;
const int DOWN = THREADS / ACROSS;
const int ROWS = TALL / DOWN;
// The invocations that fetch one pixel between them.
const int LOADERS = THREADS / TILE_DEPTH;

shared vec4 left[TILE_DEPTH][TALL];
shared vec4 right[TILE_DEPTH][WIDE];

int first_row;
int first_output;
vec4 next_left[TALL / LOADERS];
vec4 next_right[WIDE / LOADERS];

void fetch(int step, int thread) {
    int pixel = step * TILE_DEPTH + thread / LOADERS;
    int image = pixel;
    int x = take(image, RESULT_COLUMNS);
    int y = take(image, RESULT_ROWS);
    Corner corner = corner_of(image, ivec2(x, y));
    [[unroll]] for (int i = 0; i < TALL / LOADERS; ++i) {
        next_left[i] = image < IMAGES ? gather(corner, first_row + 4 * (i * LOADERS + thread % LOADERS)) : vec4(0);
    }
    [[unroll]] for (int i = 0; i < WIDE / LOADERS; ++i) {
        next_right[i] = image < IMAGES ? read_matrix(0, pixel, first_output + 4 * (i * LOADERS + thread % LOADERS))
                                       : vec4(0);
    }
}

void share(int thread) {
    barrier();
    [[unroll]] for (int i = 0; i < TALL / LOADERS; ++i) {
        left[thread / LOADERS][i * LOADERS + thread % LOADERS] = next_left[i];
    }
    [[unroll]] for (int i = 0; i < WIDE / LOADERS; ++i) {
        right[thread / LOADERS][i * LOADERS + thread % LOADERS] = next_right[i];
    }
    barrier();
}

void main() {
    int slice = workgroup();
    first_output = TILE_OUTPUTS * take(slice, PADDED_OUTPUTS / TILE_OUTPUTS);
    first_row = TILE_PIXELS * take(slice, divide_up(DEPTH, TILE_PIXELS));
    if (slice >= LENGTH(0)) {
        return;
    }
    int steps = divide_up(divide_up(IMAGES * RESULT_ROWS * RESULT_COLUMNS, TILE_DEPTH), LENGTH(0));
    int thread = int(gl_LocalInvocationIndex % THREADS);
    ivec2 seat = seat_of(thread, ACROSS);
    int across = seat.x;
    int down = seat.y;
    vec4 sums[4 * ROWS][VECTORS];
    [[unroll]] for (int i = 0; i < 4 * ROWS * VECTORS; ++i) {
        sums[i / VECTORS][i % VECTORS] = vec4(0);
    }

    fetch(slice * steps, thread);
    for (int step = 1; step <= steps; ++step) {
        share(thread);
        fetch(slice * steps + step, thread);
        [[unroll]] for (int pixel = 0; pixel < TILE_DEPTH; ++pixel) {
            [[unroll]] for (int i = 0; i < ROWS * VECTORS; ++i) {
                vec4 a = left[pixel][i / VECTORS * DOWN + down];
                vec4 b = right[pixel][i % VECTORS * ACROSS + across];
                [[unroll]] for (int j = 0; j < 4; ++j) {
                    sums[i / VECTORS * 4 + j][i % VECTORS] += a[j] * b;
                }
            }
        }
    }

    [[unroll]] for (int row = 0; row < 4 * ROWS; ++row) {
        [[unroll]] for (int i = 0; i < VECTORS; ++i) {
            ivec2 at = ivec2(first_row + (row / 4 * DOWN + down) * 4 + row % 4, 0);
            if (aim_at(slice, at, first_output + (i * ACROSS + across) * 4)) {
                finish(sums[row][i]);
            }
        }
    }
}
