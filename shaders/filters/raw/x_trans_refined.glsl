#include "lib/mosaic.glsl"

// At a red or blue sample, green again: the sample, and the difference between the two colours in its smoothest
// directions. Red has the sample, and green the green.
inline vec4 x_trans_refined(Pixels source, ivec2 at, Table columns, Table rows, Table colors) {
    vec3 channel = channel_of(fetch(colors, in_pattern(columns, rows, at)));
    vec3 own = rgb(load(source, at));
    vec3 to_difference = vec3(0.0f, 1.0f, 0.0f) - channel;
    vec2 sum = vec2(0.0f);
    UNROLL
    for (int i = 0; i < 9; ++i) {
        ivec2 step = ivec2(i % 3 - 1, i / 3 - 1);
        vec3 first = rgb(load(source, at + step));
        vec3 second = rgb(load(source, at + step + step));
        float rough = abs(dot(first - own, channel)) + abs(first.g - second.g) + 2.0f * abs(dot(first - second, to_difference)) +
                      0.05f * abs(own.g) + 1e-5f;
        float is_green = fetch(colors, in_pattern(columns, rows, at + step)) == 1.0f ? 1.0f : 0.3f;
        sum += vec2(dot(0.7f * first + 0.3f * second, to_difference), 1.0f) * (i == 4 ? 0.0f : is_green / rough);
    }
    return vec4(dot(own, channel), dot(own, channel) + sum.x / sum.y, 0.0f, 1.0f);
}
