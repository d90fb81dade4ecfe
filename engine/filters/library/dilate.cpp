#include "engine/filters/filter.hpp"
#include "engine/filters/rank/rank.hpp"

namespace lorikeet::filters::library {

Filter dilate() {
    return {
        .name = "dilate",
        .title = "Dilate",
        .category = Category::detail,
        .help = "Replaces each channel with its largest value in a square, so bright areas grow.",
        .params = {integer("radius", {.min = 0, .max = 200, .initial = 1, .neutral = 0, .unit = "px"}, "1 is 3 x 3.")},
        .build = [](const Context& step) -> Operations {
            return extreme_of_square(step.size, round_to_int(step.number("radius") * step.scale), Extreme::largest);
        },
        .example = "radius=2",
    };
}

} // namespace lorikeet::filters::library
