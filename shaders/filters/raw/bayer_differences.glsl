#include "lib/mosaic.glsl"

// Green less the other colour of a row, and of a column, as Hamilton and Adams estimate it. The sample goes on in blue.
inline vec4 bayer_differences(Pixels source, ivec2 at) {
    float own = load(source, at).g;
    float across = 0.5f * (near(source, at, -1, 0).g + near(source, at, 1, 0).g - own) -
                   0.25f * (near(source, at, -2, 0).g + near(source, at, 2, 0).g);
    float down = 0.5f * (near(source, at, 0, -1).g + near(source, at, 0, 1).g - own) -
                 0.25f * (near(source, at, 0, -2).g + near(source, at, 0, 2).g);
    float turn = ((at.x ^ at.y) & 1) == 0 ? 1.0f : -1.0f;
    return vec4(turn * across, turn * down, own, 1.0f);
}
