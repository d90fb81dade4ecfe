#include "engine/filters/filter.hpp"
#include "engine/filters/separable/separable.hpp"

namespace lorikeet::filters::library {

Filter blur() {
    return {
        .name = "blur",
        .title = "Blur",
        .category = Category::detail,
        .help = "Gaussian blur.",
        .params = {number("sigma", {.min = 0, .max = 200, .initial = 2, .neutral = 0, .unit = "px"},
                          "The standard deviation.")},
        .build = [](const Context& step) { return gaussian(step.size, step.number("sigma") * step.scale); },
        .example = "sigma=4",
    };
}

} // namespace lorikeet::filters::library
