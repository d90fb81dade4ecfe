#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <numbers>

namespace lorikeet::shaders {
#include "filters/vignette.glsl"
}

namespace lorikeet::filters::library {

Filter vignette() {
    return {
        .name = "vignette",
        .title = "Vignette",
        .category = Category::effect,
        .help = "Darkens or lightens towards the corners, in an ellipse that follows the frame.",
        .params =
            {
                number("amount", {.min = -1, .max = 1, .initial = 0.5, .neutral = 0}, "1 fades to black, -1 to white."),
                number("radius", {.min = 0, .max = 1, .initial = 0.4}, "Where the fade starts; the corners are at 1."),
                number("softness", {.min = 0.01, .max = 1, .initial = 0.6}, "How far it takes to complete."),
            },
        .build = [](const Context& step) -> Operations {
            const shaders::vec2 size(float(step.size.width), float(step.size.height));
            const double radius = step.number("radius");
            return {per_pixel<shaders::vignette>("vignette", Position{}, (size - 1.0F) * 0.5F,
                                                 std::numbers::sqrt2_v<float> / size, radius,
                                                 radius + step.number("softness"), step.number("amount"))};
        },
        .example = "amount=0.9",
    };
}

} // namespace lorikeet::filters::library
