#include "engine/filters/filter.hpp"
#include "engine/filters/ops/separable.hpp"
#include "engine/filters/ops/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/sharpen.glsl"
}

namespace lorikeet::filters::library {

Filter sharpen() {
    return {
        .name = "sharpen",
        .title = "Sharpen",
        .category = Category::detail,
        .help = "Unsharp mask: adds the difference between the photo and a blurred copy.",
        .params =
            {
                number("amount", {.min = 0, .max = 10, .initial = 1, .neutral = 0},
                       "How many times that difference is added."),
                number("sigma", {.min = 0.1, .max = 200, .initial = 1, .unit = "px"}, "Of the blur."),
                number("threshold", {.min = 0, .max = 1, .initial = 0},
                       "This much of any difference is taken for noise, and left alone."),
            },
        .build = [](const Context& step) -> Operations {
            Operations operations = gaussian(step.size, step.number("sigma") * step.scale);
            operations.emplace_back(
                per_pixel<shaders::sharpen>("sharpen", StepInput{}, step.number("amount"), step.number("threshold")));
            return operations;
        },
        .example = "amount=2,sigma=1.5",
    };
}

} // namespace lorikeet::filters::library
