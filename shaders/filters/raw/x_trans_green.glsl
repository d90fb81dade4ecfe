#include "lib/mosaic.glsl"

// A first green, from the nearest greens of each of four lines. A line counts by how little the mosaic changes along it.
inline vec2 along_line(Pixels source, ivec2 at, Table columns, Table rows, Table colors, int x, int y) {
    vec2 sum = vec2(0.0f);
    vec2 change = vec2(0.0f, 1e-6f);
    UNROLL
    for (int i = -2; i <= 2; ++i) {
        ivec2 p = at + ivec2(i * x, i * y);
        float is_green = fetch(colors, in_pattern(columns, rows, p)) == 1.0f ? 1.0f : 0.0f;
        sum += vec2(load(source, p).g, 1.0f) * (is_green * (i * i == 1 ? 1.0f : 0.2f));
    }
    // Only samples of one colour can be compared, and greens have the most neighbours of their own.
    UNROLL
    for (int i = 0; i < 9; ++i) {
        ivec2 p = at + ivec2(i % 3 - 1, i / 3 - 1);
        ivec2 before = p + ivec2(-x, -y);
        ivec2 after = p + ivec2(x, y);
        float color = fetch(colors, in_pattern(columns, rows, p));
        float first = fetch(colors, in_pattern(columns, rows, before));
        float last = fetch(colors, in_pattern(columns, rows, after));
        change += vec2(abs(load(source, before).g - load(source, p).g), 1.0f) * (first == color ? 1.0f : 0.0f);
        change += vec2(abs(load(source, after).g - load(source, p).g), 1.0f) * (last == color ? 1.0f : 0.0f);
        change += vec2(abs(load(source, after).g - load(source, before).g), 1.5f) * (first == last ? 1.0f : 0.0f);
    }
    float rough = change.x / change.y + 0.004f * abs(load(source, at).g) + 1e-5f;
    return sum / (rough * rough * float(x * x + y * y));
}

// Red has the sample, and green the green.
inline vec4 x_trans_green(Pixels source, ivec2 at, Table columns, Table rows, Table colors) {
    vec2 sum = along_line(source, at, columns, rows, colors, 1, 0) + along_line(source, at, columns, rows, colors, 0, 1) +
               along_line(source, at, columns, rows, colors, 1, 1) + along_line(source, at, columns, rows, colors, 1, -1);
    float own = load(source, at).g;
    return vec4(own, fetch(colors, in_pattern(columns, rows, at)) == 1.0f ? own : sum.x / max(sum.y, 1e-20f), 0.0f, 1.0f);
}
