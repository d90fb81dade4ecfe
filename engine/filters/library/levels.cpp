#include "engine/core/error.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/levels.glsl"
}

namespace lorikeet::filters::library {

Filter levels() {
    return {
        .name = "levels",
        .title = "Levels",
        .category = Category::tone,
        .help = "Sets the black point, the white point and the gamma between them.",
        .params =
            {
                number("black", {.min = 0, .max = 1, .initial = 0, .neutral = 0},
                       "This input and all below it become black."),
                number("white", {.min = 0, .max = 1, .initial = 1, .neutral = 1},
                       "This input and all above it become white."),
                number("gamma", {.min = 0.1, .max = 10, .initial = 1, .neutral = 1},
                       "Above 1 brightens the middle tones."),
                number("output-black", {.min = 0, .max = 1, .initial = 0, .neutral = 0}, "The value that black gets."),
                number("output-white", {.min = 0, .max = 1, .initial = 1, .neutral = 1}, "The value that white gets."),
            },
        .build = [](const Context& step) -> Operations {
            const double black = step.number("black");
            const double output_black = step.number("output-black");
            return {per_channel<shaders::levels>("levels", black, 1 / (step.number("white") - black),
                                                 1 / step.number("gamma"), output_black,
                                                 step.number("output-white") - output_black)};
        },
        .example = "black=0.05,white=0.8,gamma=1.3",
        .check =
            [](const Settings& settings) {
                if (settings.number("white") - settings.number("black") < 0.001) {
                    throw UsageError("black must be below white");
                }
            },
    };
}

} // namespace lorikeet::filters::library
