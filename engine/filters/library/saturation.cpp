#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/saturation.glsl"
}

namespace lorikeet::filters::library {

Filter saturation() {
    return {
        .name = "saturation",
        .title = "Saturation",
        .category = Category::color,
        .help = "Moves every colour towards or away from the grey of the same Rec. 709 luma.",
        .params = {number("amount", {.min = 0, .max = 4, .initial = 1, .neutral = 1},
                          "0 is grey, 1 is unchanged, 2 is twice as far from grey.")},
        .build = [](const Context& step) -> Operations {
            return {per_pixel<shaders::saturation>("saturation", step.number("amount"))};
        },
        .example = "amount=1.8",
    };
}

} // namespace lorikeet::filters::library
