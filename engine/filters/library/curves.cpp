#include "engine/core/error.hpp"
#include "engine/filters/color/spline.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <fmt/format.h>

namespace lorikeet::shaders {
#include "filters/curves.glsl"
}

namespace lorikeet::filters::library {
namespace {

Param curve(std::string name, std::string help) {
    return with_role(Role::curve, neutral_list(std::move(name), 0, 1, {0, 0, 1, 1}, std::move(help)));
}

void check(const Settings& settings) {
    for (const char* name : {"master", "red", "green", "blue"}) {
        try {
            MonotoneSpline{settings.list(name)};
        } catch (const UsageError& error) {
            throw UsageError(fmt::format("{} {}", name, error.what()));
        }
    }
}

Operations build(const Context& step) {
    // Every 8-bit level falls on a point.
    constexpr int points = 255 * 8 + 1;
    const MonotoneSpline master(step.list("master"));
    std::vector<float> table(std::size_t{3} * points);
    auto next = table.begin();
    for (const char* name : {"red", "green", "blue"}) {
        // On a small picture, the table is most of the work.
        if (next != table.begin() && step.list(name) == step.list("red")) {
            next = std::copy_n(table.begin(), points, next);
            continue;
        }
        const MonotoneSpline channel(step.list(name));
        for (int i = 0; i < points; ++i) {
            *next++ = float(master(channel(double(i) / (points - 1))));
        }
    }
    return {per_channel<shaders::curves>("curves", make_table(std::move(table)), points)};
}

} // namespace

Filter curves() {
    return {
        .name = "curves",
        .title = "Curves",
        .category = Category::tone,
        .help = "Maps values through smooth curves that never overshoot their points. Each channel's curve runs before "
                "the master.",
        .params =
            {
                curve("master", "Points as x y x y ..., for all three channels."),
                curve("red", "The same, for red."),
                curve("green", "The same, for green."),
                curve("blue", "The same, for blue."),
            },
        .build = build,
        .example = "master=0 0 0.25 0.15 0.75 0.88 1 1,blue=0 0.1 1 0.9",
        .check = check,
    };
}

} // namespace lorikeet::filters::library
