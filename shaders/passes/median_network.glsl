// The median of a small window, held in registers. The host defines RADIUS, and NETWORK as a list of ORDER(i, j).
// The compiler drops the comparisons that the middle value does not depend on.

#define ORDER(i, j) lower = min(window[i], window[j]); window[j] = max(window[i], window[j]); window[i] = lower;

void main() {
    const int side = 2 * RADIUS + 1;
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    vec4 window[side * side];
    UNROLL
    for (int i = 0; i < side * side; ++i) {
        window[i] = load(at + ivec2(i % side, i / side) - RADIUS);
    }
    vec4 lower;
    NETWORK
    store(at, window[side * side / 2]);
}
