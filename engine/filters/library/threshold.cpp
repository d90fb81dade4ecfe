#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/threshold.glsl"
}

namespace lorikeet::filters::library {

Filter threshold() {
    return {
        .name = "threshold",
        .title = "Threshold",
        .category = Category::effect,
        .help = "Makes each pixel black or white, by its luma.",
        .params = {number("level", {.min = 0, .max = 1, .initial = 0.5}, "This luma and all above it become white.")},
        .build = [](const Context& step) -> Operations {
            // The allowance keeps a grey that is exactly at the level white, however its luma is rounded.
            return {per_pixel<shaders::threshold>("threshold", step.number("level") - 1e-6)};
        },
        .example = "level=0.3",
        .has_threshold = true,
    };
}

} // namespace lorikeet::filters::library
