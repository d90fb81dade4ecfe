#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/posterize.glsl"
}

namespace lorikeet::filters::library {

Filter posterize() {
    return {
        .name = "posterize",
        .title = "Posterise",
        .category = Category::effect,
        .help = "Rounds each channel to a few evenly spaced levels.",
        .params = {integer("levels", {.min = 2, .max = 256, .initial = 4}, "How many, black and white included.")},
        .build = [](const Context& step) -> Operations {
            return {per_pixel<shaders::posterize>("posterize", step.number("levels") - 1)};
        },
        .has_threshold = true,
    };
}

} // namespace lorikeet::filters::library
