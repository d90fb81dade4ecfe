// A 3 x 3 convolution of stride 1 on cooperative matrices. The implicit product would fetch each pixel nine times.
// Here a workgroup stages a patch 16 pixels wide with its border, 16 channels at a time, and the nine left matrices
// are views of that, each shifted by a pixel. A row of the patch, once loaded, also serves three rows of the result.

#include "nn/convolution.glsl"

layout(local_size_x = THREADS) in;
// For each 16 channels, each place in the kernel and each output, its 16 weights.
layout(binding = SECOND + 2) readonly restrict buffer Weights { uvec4 weights[]; };
layout(binding = SOURCE + 2) readonly restrict buffer SourceEights { uvec4 source_eights[]; };

const int TILE_ROWS = TILE_PIXELS / 16;
const int PATCH_WIDTH = 18;
const int PATCH_PIXELS = (TILE_ROWS + 2) * PATCH_WIDTH;
const int CHUNKS = (INPUTS + 15) / 16;
// The stage has a line for each pixel and then one for each place and output. The spare element puts them in different
// banks.
const int LINE = 3;
const int PATCH_LOADS = (PATCH_PIXELS * 2 + THREADS - 1) / THREADS;
const int WEIGHT_LOADS = (9 * TILE_OUTPUTS * 2 + THREADS - 1) / THREADS;
shared uvec4 stage[STAGE_SIZE];

#include "nn/matrices.glsl"

int image;
ivec2 origin;
int first_output;
uvec4 next_pixels[PATCH_LOADS];
uvec4 next_weights[WEIGHT_LOADS];

void fetch(int chunk, int thread) {
    Corner corner = corner_of(image, origin);
    int channel = chunk * 16 + thread % 2 * 8;
    [[unroll]] for (int i = 0; i < PATCH_LOADS; ++i) {
        int pixel = (i * THREADS + thread) / 2;
        ivec2 shift = ivec2(pixel % PATCH_WIDTH, pixel / PATCH_WIDTH);
        bool exists = pixel < PATCH_PIXELS && channel < INPUTS && is_inside(corner, shift);
        next_pixels[i] = exists ? source_eights[(source_at(corner, shift) + channel) >> 3] : uvec4(0);
    }
    [[unroll]] for (int i = 0; i < WEIGHT_LOADS; ++i) {
        int at = (i * THREADS + thread) % (9 * TILE_OUTPUTS * 2);
        next_weights[i] = weights[((chunk * 9 + at / (TILE_OUTPUTS * 2)) * PADDED_OUTPUTS + first_output) * 2 + at % (TILE_OUTPUTS * 2)];
    }
}

void share(int thread) {
    barrier();
    [[unroll]] for (int i = 0; i < PATCH_LOADS; ++i) {
        if (i * THREADS + thread < PATCH_PIXELS * 2) {
            stage[(i * THREADS + thread) / 2 * LINE + thread % 2] = next_pixels[i];
        }
    }
    [[unroll]] for (int i = 0; i < WEIGHT_LOADS; ++i) {
        if (i * THREADS + thread < 9 * TILE_OUTPUTS * 2) {
            stage[(PATCH_PIXELS + (i * THREADS + thread) / 2) * LINE + thread % 2] = next_weights[i];
        }
    }
    barrier();
}

void multiply_column(int x) {
    Left left[TEAM_ROWS + 2];
    [[unroll]] for (int row = 0; row < TEAM_ROWS + 2; ++row) {
        LOAD_LEFT(left[row], ((TEAM_TOP + row) * PATCH_WIDTH + x) * LINE, LINE);
    }
    [[unroll]] for (int y = 0; y < 3; ++y) {
        [[unroll]] for (int column = 0; column < TEAM_COLUMNS; ++column) {
            Right right;
            LOAD_RIGHT(right, (PATCH_PIXELS + (y * 3 + x) * TILE_OUTPUTS + (TEAM_LEFT + column) * 16) * LINE, LINE);
            [[unroll]] for (int row = 0; row < TEAM_ROWS; ++row) {
                MULTIPLY_ADD(sums[row][column], left[row + y], right);
            }
        }
    }
}

void finish_sums(int pixel, int channel, vec4 values) {
    if (aim_at(image, origin + ivec2(pixel % 16, pixel / 16), first_output + channel)) {
        finish(values);
    }
}

void main() {
    image = workgroup();
    first_output = TILE_OUTPUTS * take(image, PADDED_OUTPUTS / TILE_OUTPUTS);
    origin.x = 16 * take(image, divide_up(LENGTH(2), 16));
    origin.y = TILE_ROWS * take(image, divide_up(LENGTH(1), TILE_ROWS));
    if (image >= LENGTH(0)) {
        return;
    }
    int thread = int(gl_LocalInvocationIndex % THREADS);
    clear_sums();
    fetch(0, thread);
    [[dont_unroll]] for (int chunk = 0; chunk < CHUNKS; ++chunk) {
        share(thread);
        if (chunk + 1 < CHUNKS) {
            fetch(chunk + 1, thread);
        }
        [[unroll]] for (int x = 0; x < 3; ++x) {
            multiply_column(x);
        }
    }
    finish_all_sums();
}
