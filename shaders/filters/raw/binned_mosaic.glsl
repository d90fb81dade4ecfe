#include "lib/mosaic.glsl"

// A pixel for each `step` samples of a side, with no demosaicing. The weights of `taps` samples each way are the same for
// every place in the pattern, and have the same middle, so the colours stay in register.
inline vec4 binned_mosaic(Pixels source, ivec2 at, Table columns, Table rows, Table colors, Table weights, int taps, int step,
                          int first_x, int first_y, vec3 gains, float black) {
    vec3 sum = vec3(0.0f);
    for (int y = 0; y < taps; ++y) {
        for (int x = 0; x < taps; ++x) {
            ivec2 p = ivec2(step * at.x + x, step * at.y + y) + ivec2(first_x, first_y);
            float light = load(source, in_photo(columns, rows, p)).g - black;
            sum += channel_of(fetch(colors, in_pattern(columns, rows, p))) * (light * fetch(weights, x) * fetch(weights, y));
        }
    }
    return vec4(sum * gains, 1.0f);
}
