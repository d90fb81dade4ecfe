// What all convolutions share. The loops, and the source's strides, are in the order image, row, column, channel.

#define SOURCE_ROWS COUNT(0)
#define SOURCE_COLUMNS COUNT(1)
#define PAD ivec2(COUNT(2), COUNT(3))

// Where the kernel of one pixel of the target lies in the source.
struct Corner {
    ivec2 position;
    int at;
};

Corner corner_of(int image, ivec2 pixel) {
    ivec2 position = pixel * KERNEL_STRIDE - PAD;
    return Corner(position, places[SOURCE].offset.x + image * STRIDE(SOURCE, 0) + position.y * STRIDE(SOURCE, 1) +
                                position.x * STRIDE(SOURCE, 2));
}

// From the corner to a place in the kernel.
ivec2 shift_of(int tap) {
    return ivec2(tap % KERNEL_COLUMNS, tap / KERNEL_COLUMNS) * DILATION;
}

bool is_inside(Corner corner, ivec2 shift) {
    return all(lessThan(uvec2(corner.position + shift), uvec2(SOURCE_COLUMNS, SOURCE_ROWS)));
}

int source_at(Corner corner, ivec2 shift) {
    return corner.at + (shift.y * STRIDE(SOURCE, 1) + shift.x * STRIDE(SOURCE, 2));
}

// Whether a pixel of the target and any of these four channels exist. If so, finish() can be called.
bool aim_at(int image, ivec2 pixel, int channel) {
    index = int[](image, pixel.y, pixel.x, channel);
    neighbours = OUTPUTS % 4 == 0 ? 4 : min(4, OUTPUTS - channel);
    return channel < OUTPUTS && pixel.x < LENGTH(2) && pixel.y < LENGTH(1);
}
