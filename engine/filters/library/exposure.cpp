#include "engine/filters/filter.hpp"
#include "engine/filters/ops/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/linear_gain.glsl"
}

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
            return {per_channel<shaders::linear_gain>("linear_gain",
                                                      shaders::vec3(float(std::exp2(step.number("stops")))))};
        },
        .example = "stops=1",
    };
}

} // namespace lorikeet::filters::library
