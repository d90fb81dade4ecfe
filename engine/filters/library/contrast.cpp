#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/gain_and_offset.glsl"
}

namespace lorikeet::filters::library {

Filter contrast() {
    return {
        .name = "contrast",
        .title = "Contrast",
        .category = Category::tone,
        .help = "Moves every channel towards or away from middle grey.",
        .params = {number("amount", {.min = 0, .max = 4, .initial = 1, .neutral = 1},
                          "0 is flat grey, 1 is unchanged, 2 is twice the contrast.")},
        .build = [](const Context& step) -> Operations {
            const double amount = step.number("amount");
            return {per_pixel<shaders::gain_and_offset>("gain_and_offset", amount, (1 - amount) / 2)};
        },
        .example = "amount=1.5",
    };
}

} // namespace lorikeet::filters::library
