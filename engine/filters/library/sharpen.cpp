#include "engine/filters/filter.hpp"
#include "engine/filters/separable/separable.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/sharpen.glsl"
#include "filters/sharpen_selectively.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {
namespace {

Operations build(const Context& step) {
    const double amount = step.number("amount");
    const double threshold = step.number("threshold");
    const double smooth = step.number("spare-smooth");
    const double color = step.number("spare-color");
    Operations operations = gaussian(step.size, step.number("sigma") * step.scale);
    operations.emplace_back(smooth == 0 && color == 0
                                ? per_pixel<shaders::sharpen>("sharpen", StepInput{}, amount, threshold)
                                : per_pixel<shaders::sharpen_selectively>("sharpen_selectively", StepInput{}, amount,
                                                                          threshold, 0.08 * smooth + 1e-6, color));
    return operations;
}

} // namespace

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
                number("spare-smooth", {.min = 0, .max = 1, .initial = 0},
                       "Higher leaves smooth areas, such as sky and skin, and still sharpens edges in full."),
                number("spare-color", {.min = 0, .max = 1, .initial = 0},
                       "1 sharpens only brightness, and so no colour noise."),
            },
        .build = build,
        .example = "amount=2,sigma=1.5",
    };
}

} // namespace lorikeet::filters::library
