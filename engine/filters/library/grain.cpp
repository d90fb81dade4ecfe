#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/grain.glsl"
}

namespace lorikeet::filters::library {

Filter grain() {
    return {
        .name = "grain",
        .title = "Grain",
        .category = Category::effect,
        .help = "Adds grey noise, like film. The same seed gives the same grain on every device.",
        .params =
            {
                number("amount", {.min = 0, .max = 0.5, .initial = 0.04, .neutral = 0},
                       "The standard deviation, where 1 is white."),
                number("size", {.min = 1, .max = 20, .initial = 1, .unit = "px"}, "Of one grain."),
                integer("seed", {.min = 0, .max = 1000000, .initial = 0}, "Chooses the pattern."),
            },
        .build = [](const Context& step) -> Operations {
            // Grains smaller than a pixel of the preview average out in it.
            const double size = step.number("size") * step.scale;
            const auto seed = int(std::uint32_t(step.integer("seed")) * 0xC2B2AE3DU);
            return {per_pixel<shaders::grain>("grain", Position{}, 1 / std::max(size, 1.0), seed,
                                              step.number("amount") * std::min(size, 1.0))};
        },
        .example = "amount=0.1,size=1.5",
    };
}

} // namespace lorikeet::filters::library
