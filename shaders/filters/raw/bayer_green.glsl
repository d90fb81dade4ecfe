#include "lib/mosaic.glsl"

// The difference along a row (`x` is not 0) or a column, so many steps along it and to its side.
inline float difference_at(Pixels source, ivec2 at, int x, int y, int along, int aside) {
    vec4 c = near(source, at, x * along + y * aside, y * along + x * aside);
    return x != 0 ? c.r : c.g;
}

// One direction's estimate of the difference times its weight, and that weight.
inline vec2 towards(Pixels source, ivec2 at, int x, int y, float floor_of_change) {
    float change = floor_of_change;
    UNROLL
    for (int i = 0; i < 12; ++i) {
        change += abs(difference_at(source, at, x, y, i / 3 + 1, i % 3 - 1) - difference_at(source, at, x, y, i / 3 - 1, i % 3 - 1));
    }
    float estimate = 0.45f * difference_at(source, at, x, y, 0, 0) + 0.35f * difference_at(source, at, x, y, 1, 0) +
                     0.15f * difference_at(source, at, x, y, 2, 0) + 0.05f * difference_at(source, at, x, y, 3, 0);
    return vec2(estimate, 1.0f) / (change * change);
}

// Each of four directions counts by how little the colour difference changes that way (Pekkucuksen and Altunbasak, 2010).
// Red has the sample, and green the green.
inline vec4 bayer_green(Pixels source, ivec2 at) {
    float own = load(source, at).b;
    float least = 1e-5f + 0.002f * abs(own);
    vec2 sum = towards(source, at, 1, 0, least) + towards(source, at, -1, 0, least) + towards(source, at, 0, 1, least) +
               towards(source, at, 0, -1, least);
    return vec4(own, ((at.x ^ at.y) & 1) == 0 ? own + sum.x / sum.y : own, 0.0f, 1.0f);
}
