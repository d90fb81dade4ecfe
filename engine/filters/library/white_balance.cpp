#include "engine/filters/color/light_gain.hpp"
#include "engine/filters/color/white_point.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/keep_brightness.glsl"
}

namespace lorikeet::filters::library {
namespace {

Operations build(const Context& step) {
    Operations operations{
        light_gain(step.profile, WhitePoint{step.number("temperature"), step.number("tint")}.correction())};
    if (step.flag("keep-brightness")) {
        operations.emplace_back(per_pixel<shaders::keep_brightness>("keep_brightness", StepInput{}));
    }
    return operations;
}

} // namespace

Filter white_balance() {
    return {
        .name = "white-balance",
        .title = "White Balance",
        .category = Category::color,
        .help = "Corrects for the colour of the light, in linear light.",
        .params =
            {
                with_role(Role::temperature,
                          number("temperature",
                                 {.min = WhitePoint::warmest,
                                  .max = WhitePoint::coolest,
                                  .initial = 6500,
                                  .neutral = 6500,
                                  .unit = "K"},
                                 "Of the light that the photo was taken in. Higher makes it warmer.")),
                with_role(Role::tint, number("tint", {.min = -1, .max = 1, .initial = 0, .neutral = 0},
                                             "Negative is greener, positive more magenta.")),
                boolean("keep-brightness", false, "Every colour keeps its brightness, and none is pushed past white."),
            },
        .build = build,
        .example = "temperature=9000",
    };
}

} // namespace lorikeet::filters::library
