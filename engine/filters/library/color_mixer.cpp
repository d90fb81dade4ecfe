#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/color_mixer.glsl"
}

namespace lorikeet::filters::library {

Filter color_mixer() {
    return {
        .name = "color-mixer",
        .title = "Colour Mixer",
        .category = Category::color,
        .help = "Changes the hue, saturation and lightness of one band of hues, and leaves the others.",
        .params =
            {
                with_role(Role::hue_band, number("band", {.min = 0, .max = 360, .initial = 0, .unit = "°"},
                                                 "The hue in the middle of the band: 0 is red, 120 green, 240 blue.")),
                number("width", {.min = 0, .max = 360, .initial = 40, .unit = "°"},
                       "How much of the wheel is changed in full."),
                number("softness", {.min = 1, .max = 120, .initial = 20, .unit = "°"},
                       "Over how much more, on each side, the change fades out."),
                number("hue", {.min = -180, .max = 180, .initial = 0, .neutral = 0, .unit = "°"},
                       "How far to turn those colours."),
                number("saturation", {.min = 0, .max = 4, .initial = 1, .neutral = 1}, "0 is grey, 1 is unchanged."),
                number("lightness", {.min = -1, .max = 1, .initial = 0, .neutral = 0},
                       "-1 is black, 1 is white. Dull colours change less."),
            },
        .build = [](const Context& step) -> Operations {
            const double inner = step.number("width") / 720;
            return {per_pixel<shaders::color_mixer>("color_mixer", step.number("band") / 360, inner,
                                                    inner + step.number("softness") / 360, step.number("hue") / 360,
                                                    step.number("saturation"), step.number("lightness"))};
        },
        .example = "band=80,width=60,hue=150",
    };
}

} // namespace lorikeet::filters::library
