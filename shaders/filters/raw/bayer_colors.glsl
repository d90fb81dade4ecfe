#include "lib/guided_color.glsl"

// The sums over the pixels of a 5x5 window that are an even (0) or an odd (1) way off, across and down.
inline vec4 window_sums(Pixels source, ivec2 at, int odd_x, int odd_y) {
    vec4 sums = vec4(0.0f);
    UNROLL
    for (int y = odd_y - 2; y <= 2; y += 2) {
        UNROLL
        for (int x = odd_x - 2; x <= 2; x += 2) {
            sums += moments_of(near(source, at, x, y));
        }
    }
    return sums;
}

// The colour of the pixels that are that way off: the mean of the nearest, and as much of green's detail as they follow.
inline float color_from(Pixels source, ivec2 at, int odd_x, int odd_y) {
    vec4 nearest = 0.25f * (near(source, at, odd_x, odd_y) + near(source, at, -odd_x, odd_y) + near(source, at, odd_x, -odd_y) +
                            near(source, at, -odd_x, -odd_y));
    float slope = slope_of(window_sums(source, at, odd_x, odd_y), float((3 - odd_x) * (3 - odd_y)));
    return nearest.r + slope * (load(source, at).g - nearest.g);
}

// It also cuts the frame's margin off.
inline vec4 bayer_colors(Pixels source, ivec2 at, int left, int top) {
    ivec2 p = at + ivec2(left, top);
    vec4 own = load(source, p);
    float beside = color_from(source, p, 1, 0);
    float above = color_from(source, p, 0, 1);
    float diagonal = color_from(source, p, 1, 1);
    bool is_odd_column = (p.x & 1) != 0;
    float in_this_row_if_red = is_odd_column ? beside : own.r;
    float in_other_row_if_red = is_odd_column ? diagonal : above;
    float in_this_row_if_blue = is_odd_column ? own.r : beside;
    float in_other_row_if_blue = is_odd_column ? above : diagonal;
    bool is_red_row = (p.y & 1) == 0;
    return vec4(is_red_row ? in_this_row_if_red : in_other_row_if_red, own.g, is_red_row ? in_other_row_if_blue : in_this_row_if_blue, 1.0f);
}
