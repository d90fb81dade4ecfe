// The median of a large window, by halving the range of values that it can have. After each count the range shrinks
// to values that really occur, so a few rounds are enough. Arguments: the radius, and the most rounds.

void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    int radius = int_value(0);
    int side = 2 * radius + 1;
    vec4 low = load(at);
    vec4 high = low;
    for (int i = 0; i < side * side; ++i) {
        vec4 value = load(at + ivec2(i % side, i / side) - radius);
        low = min(low, value);
        high = max(high, value);
    }
    for (int done = 0; done < int_value(1) && any(lessThan(low, high)); ++done) {
        vec4 pivot = 0.5 * (low + high);
        pivot = mix(low, pivot, lessThan(pivot, high));
        vec4 count = vec4(0.0);
        vec4 below = low;
        vec4 above = high;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -radius; dx <= radius; ++dx) {
                vec4 value = load(at + ivec2(dx, dy));
                bvec4 is_below = lessThanEqual(value, pivot);
                count += vec4(is_below);
                below = max(below, mix(low, value, is_below));
                above = min(above, mix(value, high, is_below));
            }
        }
        bvec4 is_lower = greaterThan(count, vec4(side * side / 2));
        low = mix(above, low, is_lower);
        high = mix(high, below, is_lower);
    }
    store(at, low);
}
