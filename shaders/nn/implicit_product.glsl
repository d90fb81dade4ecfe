// A convolution as a matrix product whose left matrix is never stored: it has a row for each pixel of the target, and
// DEPTH columns, one for each place in the kernel and each channel. A workgroup makes TILE_PIXELS x TILE_OUTPUTS.
//
// With too few pixels to fill the GPU, the depth is cut into slices. Each is written as an image of its own, and the
// next layer adds them up.

#include "nn/convolution.glsl"

#define IMAGES COUNT(4)
#define SLICES COUNT(5)
const int DEPTH = KERNEL_ROWS * KERNEL_COLUMNS * INPUTS;
const int STEPS = (DEPTH + TILE_DEPTH - 1) / TILE_DEPTH;

int first_pixel;
int first_output;
int slice;
int first_step;
int end_step;

bool find_tile() {
    int number = workgroup();
    first_output = TILE_OUTPUTS * take(number, PADDED_OUTPUTS / TILE_OUTPUTS);
    first_pixel = TILE_PIXELS * take(number, divide_up(IMAGES * LENGTH(1) * LENGTH(2), TILE_PIXELS));
    slice = number;
    first_step = STEPS * slice / SLICES;
    end_step = STEPS * (slice + 1) / SLICES;
    return slice < SLICES;
}

// The column, the row and the image.
ivec3 pixel_in_tile(int i) {
    int number = first_pixel + i;
    int x = take(number, LENGTH(2));
    int y = take(number, LENGTH(1));
    return ivec3(x, y, number);
}

// Rows past the end repeat the last image, and are never stored.
Corner corner_in_tile(int i) {
    ivec3 pixel = pixel_in_tile(i);
    return corner_of(min(pixel.z, IMAGES - 1), pixel.xy);
}

// Four columns of the left matrix.
vec4 gather(Corner corner, int column) {
    vec4 values = vec4(0);
#if SOURCE_TOGETHER
    ivec2 shift = shift_of(column / INPUTS);
    if (column < DEPTH && is_inside(corner, shift)) {
        values = read_1(source_at(corner, shift) + column % INPUTS, 1);
    }
#else
    [[unroll]] for (int i = 0; i < 4; ++i) {
        ivec2 shift = shift_of((column + i) / INPUTS);
        if (column + i < DEPTH && is_inside(corner, shift)) {
            values[i] = read_one_1(source_at(corner, shift) + (column + i) % INPUTS * STRIDE(SOURCE, 3));
        }
    }
#endif
    return values;
}

void finish_in_tile(ivec3 pixel, int channel, vec4 sums) {
    if (aim_at(slice * IMAGES + pixel.z, pixel.xy, first_output + channel) && pixel.z < IMAGES) {
        finish(sums);
    }
}
