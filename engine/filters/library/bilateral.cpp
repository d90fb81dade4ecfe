#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <numbers>

namespace lorikeet::shaders {
#include "filters/bilateral.glsl"
}

namespace lorikeet::filters::library {
namespace {

struct Window {
    int radius;
    float distance_falloff;
    float color_falloff;
};

/// Adds the neighbours at one offset to a row of sums, whose last plane is the total weight.
template <bool Alpha>
void add_neighbours(const Planes& in, const Rect& row, int dx, int dy, const Window& window, const Planes& sums) {
    const auto planes_at = [&](int x, int y) {
        return std::array<const float*, 4>{in.at(0, x, y), in.at(1, x, y), in.at(2, x, y), in.at(Alpha ? 3 : 0, x, y)};
    };
    vectorised([centre = planes_at(row.x, row.y), other = planes_at(row.x + dx, row.y + dy), count = row.width,
                to = std::array{sums.row(0, 0), sums.row(1, 0), sums.row(2, 0), sums.row(3, 0), sums.row(4, 0)},
                falloff = window.color_falloff, by_distance = float(dx * dx + dy * dy) * window.distance_falloff] {
        LORIKEET_INDEPENDENT
        for (int x = 0; x < count; ++x) {
            const shaders::vec4 c(other[0][x], other[1][x], other[2][x], Alpha ? other[3][x] : 1);
            const float weight = shaders::bilateral_weight(
                {centre[0][x], centre[1][x], centre[2][x], Alpha ? centre[3][x] : 1}, c, falloff, by_distance);
            to[0][x] += weight * c.r, to[1][x] += weight * c.g, to[2][x] += weight * c.b, to[4][x] += weight;
            if constexpr (Alpha) {
                to[3][x] += weight * c.a;
            }
        }
    });
}

void smooth(const Window& window, const Planes& in, const Planes& out) {
    const Rect rect = out.rect();
    const Planes sums({0, 0, rect.width, 1}, 5);
    const auto add = out.channels() == 4 ? add_neighbours<true> : add_neighbours<false>;
    for (int y = rect.y; y < rect.bottom(); ++y) {
        std::fill_n(sums.row(0, 0), sums.stride(), 0.0F);
        for (int dy = -window.radius; dy <= window.radius; ++dy) {
            const int reach = int(std::sqrt(window.radius * window.radius - dy * dy));
            for (int dx = -reach; dx <= reach; ++dx) {
                add(in, {rect.x, y, rect.width, 1}, dx, dy, window, sums);
            }
        }
        for (int c = 0; c < out.channels(); ++c) {
            std::transform(sums.row(c, 0), sums.row(c, 0) + rect.width, sums.row(4, 0), out.row(c, y), std::divides());
        }
    }
}

Operations build(const Context& step) {
    const auto falloff = [](double sigma) { return float(-std::numbers::log2e / (2 * sigma * sigma)); };
    const Window window{round_to_int(step.number("radius") * step.scale), falloff(step.number("sigma") * step.scale),
                        falloff(step.number("range"))};
    if (window.radius == 0) {
        return {};
    }
    return {AreaOp{
        .size = step.size,
        .reads = margin(window.radius, window.radius),
        .cost = 10 + 60.0 * window.radius * window.radius,
        .cpu = [=](const Planes& in, const Planes& out) { smooth(window, in, out); },
        .gpu = {.source = "#include \"passes/bilateral.glsl\"\n",
                .arguments = {window.radius, window.distance_falloff, window.color_falloff},
                .thread_pixels = {1, 2}},
    }};
}

} // namespace

Filter bilateral() {
    return {
        .name = "bilateral",
        .title = "Bilateral Blur",
        .category = Category::detail,
        .help =
            "Smooths within areas of similar colour, and keeps the edges between them. It is defined as OpenCV's is.",
        .params =
            {
                integer("radius", {.min = 0, .max = 30, .initial = 4, .neutral = 0, .unit = "px"},
                        "Of the round window; 4 fits 9 x 9."),
                number("sigma", {.min = 0.5, .max = 30, .initial = 3, .unit = "px"},
                       "The standard deviation in distance."),
                number("range", {.min = 0.01, .max = 1, .initial = 0.15},
                       "The standard deviation in colour, summed over the channels."),
            },
        .build = build,
        .example = "range=0.3",
    };
}

} // namespace lorikeet::filters::library
