// Colours are as far apart as the sum of their channels' differences. Both falloffs are exponents of 2.
inline float bilateral_weight(vec4 centre, vec4 other, float color_falloff, float by_distance) {
    vec4 d = centre - other;
    float apart = abs(d.r) + abs(d.g) + abs(d.b) + abs(d.a);
    // Lower weights matter to no result, and a CPU is slow with the denormal numbers that they would lead to.
    return exp2(max(apart * apart * color_falloff + by_distance, -60.0f));
}
