#include "engine/filters/filter.hpp"
#include "engine/filters/rank/rank.hpp"

namespace lorikeet::filters::library {

Filter median() {
    return {
        .name = "median",
        .title = "Median",
        .category = Category::detail,
        .help = "Replaces each channel with its median in a square. Removes specks and keeps edges.",
        .params = {integer("radius", {.min = 0, .max = 15, .initial = 1, .neutral = 0, .unit = "px"},
                           "1 is 3 x 3, 2 is 5 x 5.")},
        .build = [](const Context& step) -> Operations {
            const int radius = round_to_int(step.number("radius") * step.scale);
            return radius == 0 ? Operations() : Operations{median_of_square(step.size, radius)};
        },
        .example = "radius=2",
    };
}

} // namespace lorikeet::filters::library
