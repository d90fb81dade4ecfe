#include "engine/core/error.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/separable/separable.hpp"

namespace lorikeet::filters::library {
namespace {

void check(const Settings& settings) {
    if (settings.number("scale") != 1 && settings.number("width") + settings.number("height") > 0) {
        throw UsageError("give a scale, or a width or height, but not both");
    }
}

Size output_size(const Settings& settings, Size input) {
    double across = settings.number("width") / input.width;
    double down = settings.number("height") / input.height;
    if (across == 0 && down == 0) {
        across = down = settings.number("scale");
    } else if (settings.flag("keep-aspect")) {
        across = down = across > 0 && down > 0 ? std::min(across, down) : across + down;
    }
    const auto scaled = [&](int length, double scale) {
        return scale == 0 || (scale > 1 && !settings.flag("enlarge")) ? length
                                                                      : std::max(std::round(length * scale), 1.0);
    };
    const double width = scaled(input.width, across);
    const double height = scaled(input.height, down);
    check_size(width, height);
    return {int(width), int(height)};
}

Operations build(const Context& step) {
    static const std::map<std::string, Interpolation> methods{{"lanczos", Interpolation::lanczos},
                                                              {"cubic", Interpolation::cubic},
                                                              {"linear", Interpolation::linear},
                                                              {"nearest", Interpolation::nearest}};
    return filters::resize(step.size, step.output_size, methods.at(step.text("method")));
}

} // namespace

Filter resize() {
    return {
        .name = "resize",
        .title = "Resize",
        .category = Category::geometry,
        .help = "Changes the size, by a scale or to fit a width, a height or both.",
        .params =
            {
                integer("width", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"},
                        "0 follows from the height."),
                integer("height", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"},
                        "0 follows from the width."),
                number("scale", {.min = 0.001, .max = 64, .initial = 1, .neutral = 1},
                       "Instead of a width or a height."),
                boolean("keep-aspect", true, "Fit inside the width and the height, rather than stretch to both."),
                boolean("enlarge", true, "With false, a photo that is small enough already stays as it is."),
                choice("method", {"lanczos", "cubic", "linear", "nearest"}, "All but nearest are antialiased."),
            },
        .build = build,
        .example = "scale=0.25",
        .check = check,
        .output_size = output_size,
    };
}

} // namespace lorikeet::filters::library
