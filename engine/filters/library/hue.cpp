#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/hue.glsl"
}

namespace lorikeet::filters::library {

Filter hue() {
    return {
        .name = "hue",
        .title = "Hue",
        .category = Category::color,
        .help = "Turns every colour around the HSL colour wheel.",
        .params = {number("degrees", {.min = -360, .max = 360, .initial = 36, .neutral = 0, .unit = "°"},
                          "120 turns red to green.")},
        .build = [](const Context& step) -> Operations {
            return {per_pixel<shaders::hue>("hue", step.number("degrees") / 360)};
        },
    };
}

} // namespace lorikeet::filters::library
