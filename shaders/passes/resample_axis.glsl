// One axis of a resampling. Values: the table, then the taps per result.
// The table has a line for each result: the first pixel that it reads, then the weights.

void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    int taps = int_value(1);
    Table line = int_value(0) + (HORIZONTAL ? at.x : at.y) * (taps + 1);
    int first = int(fetch(line, 0));
    if (THREAD_PIXELS.x == 4) {
        mat4 sums = mat4(0.0);
        for (int tap = 0; tap < taps; ++tap) {
            sums += fetch(line, 1 + tap) * load_four(ivec2(at.x, first + tap));
        }
        store_four(at, sums);
    } else {
        vec4 sum = vec4(0.0);
        for (int tap = 0; tap < taps; ++tap) {
            sum += fetch(line, 1 + tap) * load(HORIZONTAL ? ivec2(first + tap, at.y) : ivec2(at.x, first + tap));
        }
        store(at, sum);
    }
}
