#include "engine/filters/filter.hpp"
#include "engine/filters/separable/separable.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/shadows_highlights.glsl"
}

namespace lorikeet::filters::library {

Filter shadows_highlights() {
    return {
        .name = "shadows-highlights",
        .title = "Shadows and Highlights",
        .category = Category::tone,
        .help = "Brightens dark areas and darkens bright ones, and keeps the detail within them.",
        .params =
            {
                number("shadows", {.min = -1, .max = 1, .initial = 0.4, .neutral = 0}, "Positive brightens them."),
                number("highlights", {.min = -1, .max = 1, .initial = -0.4, .neutral = 0}, "Negative darkens them."),
                number("sigma", {.min = 1, .max = 200, .initial = 50, .unit = "px"},
                       "Of the blur that decides which areas are dark."),
            },
        .build = [](const Context& step) -> Operations {
            Operations operations = gaussian(step.size, step.number("sigma") * step.scale);
            operations.emplace_back(per_pixel<shaders::shadows_highlights>(
                "shadows_highlights", StepInput{}, step.number("shadows"), step.number("highlights")));
            return operations;
        },
        .example = "shadows=0.8,highlights=-0.6",
    };
}

} // namespace lorikeet::filters::library
