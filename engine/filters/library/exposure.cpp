#include "engine/filters/color/light_gain.hpp"
#include "engine/filters/filter.hpp"

namespace lorikeet::filters::library {

Filter exposure() {
    return {
        .name = "exposure",
        .title = "Exposure",
        .category = Category::tone,
        .help = "Brightens or darkens in linear light, as a longer or shorter exposure would.",
        .params = {number("stops", {.min = -10, .max = 10, .initial = 0, .neutral = 0, .unit = "EV"},
                          "Each stop doubles the light.")},
        .build = [](const Context& step) -> Operations {
            const auto gain = float(std::exp2(step.number("stops")));
            return {light_gain(step.profile, {gain, gain, gain})};
        },
        .example = "stops=1",
    };
}

} // namespace lorikeet::filters::library
