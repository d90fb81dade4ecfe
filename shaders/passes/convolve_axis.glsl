// One axis of a separable convolution. A thread makes eight neighbouring results along the axis, so each pixel that
// it loads is used eight times.
// Argument: the reach, a multiple of four. The weights have seven zeros before and after them.

const ivec2 ALONG = HORIZONTAL ? ivec2(1, 0) : ivec2(0, 1);

void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    int reach = int_value(0);
    vec4 sums[8];
    UNROLL
    for (int i = 0; i < 8; ++i) {
        sums[i] = vec4(0.0);
    }
    for (int taken = 0; taken < 2 * reach + 8; taken += 4) {
        ivec2 from = at + ALONG * (taken - reach);
        mat4 pixels = HORIZONTAL ? load_four(from)
                                 : mat4(load(from), load(from + ALONG), load(from + 2 * ALONG), load(from + 3 * ALONG));
        int first = WEIGHTS + taken / 4;
        mat3x4 weights = mat3x4(intBitsToFloat(values[first]), intBitsToFloat(values[first + 1]),
                                intBitsToFloat(values[first + 2]));
        UNROLL
        for (int pixel = 0; pixel < 4; ++pixel) {
            UNROLL
            for (int i = 0; i < 8; ++i) {
                int tap = pixel + 7 - i;
                sums[i] += weights[tap / 4][tap % 4] * pixels[pixel];
            }
        }
    }
    if (HORIZONTAL) {
        store_four(at, mat4(sums[0], sums[1], sums[2], sums[3]));
        store_four(at + 4 * ALONG, mat4(sums[4], sums[5], sums[6], sums[7]));
    } else {
        UNROLL
        for (int i = 0; i < 8; ++i) {
            store(at + i * ALONG, sums[i]);
        }
    }
}
