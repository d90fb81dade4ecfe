#include "nn/convolution.glsl"

layout(binding = SECOND + 2) readonly restrict buffer Weights { vec4 weights[]; };

vec4 head() {
    Corner corner = corner_of(index[0], ivec2(index[2], index[1]));
    vec4 sum = vec4(0);
    for (int tap = 0; tap < KERNEL_ROWS * KERNEL_COLUMNS; ++tap) {
        if (is_inside(corner, shift_of(tap))) {
            sum += read_1(source_at(corner, shift_of(tap)) + index[3], 1) * weights[(tap * PADDED_OUTPUTS + index[3]) / 4];
        }
    }
    return sum;
}

#include "nn/each_element.glsl"
