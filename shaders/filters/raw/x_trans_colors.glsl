#include "lib/mosaic.glsl"

// Red and blue from their differences to green nearby. A neighbour counts by how near it is, also in green.
inline vec4 x_trans_colors(Pixels source, ivec2 at, Table columns, Table rows, Table colors) {
    vec4 own = load(source, at);
    float per_green = 4.0f / (abs(own.g) + 1e-4f);
    vec3 sums = vec3(0.0f);
    vec3 weights = vec3(1e-20f);
    UNROLL
    for (int i = 0; i < 25; ++i) {
        ivec2 step = ivec2(i % 5 - 2, i / 5 - 2);
        vec4 c = load(source, at + step);
        float apart = float(step.x * step.x + step.y * step.y);
        float unlike = (c.g - own.g) * per_green;
        vec3 weight = channel_of(fetch(colors, in_pattern(columns, rows, at + step))) / ((apart * sqrt(apart) + 1e-5f) * (1.0f + unlike * unlike));
        sums += weight * (c.r - c.g);
        weights += weight;
    }
    return vec4(own.g + sums / weights, 1.0f);
}
