#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/vibrance.glsl"
#include "filters/vibrance_sparing_skin.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {

Filter vibrance() {
    return {
        .name = "vibrance",
        .title = "Vibrance",
        .category = Category::color,
        .help = "Changes the saturation of dull colours most, and of vivid ones least.",
        .params = {number("amount", {.min = -1, .max = 2, .initial = 0.5, .neutral = 0},
                          "0 is unchanged; 1 doubles the saturation of a nearly grey colour."),
                   number("spare-skin", {.min = 0, .max = 1, .initial = 0}, "1 leaves the hues of skin as they are.")},
        .build = [](const Context& step) -> Operations {
            if (const double spared = step.number("spare-skin"); spared > 0) {
                return {
                    per_pixel<shaders::vibrance_sparing_skin>("vibrance_sparing_skin", step.number("amount"), spared)};
            }
            return {per_pixel<shaders::vibrance>("vibrance", step.number("amount"))};
        },
        .example = "amount=1.2",
    };
}

} // namespace lorikeet::filters::library
