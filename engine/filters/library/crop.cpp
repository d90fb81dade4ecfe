#include "engine/core/error.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/ops/remap.hpp"

#include <fmt/format.h>

namespace lorikeet::filters::library {
namespace {

Rect kept_part(const Settings& settings, Size input) {
    const auto length = [&](std::string_view name) {
        return settings.integer(name) > 0 ? settings.integer(name) : max_side;
    };
    const Rect asked{settings.integer("x"), settings.integer("y"), length("width"), length("height")};
    if (asked.x >= input.width || asked.y >= input.height) {
        throw Error(fmt::format("the corner ({}, {}) is outside the picture, which is {} x {}", asked.x, asked.y,
                                input.width, input.height));
    }
    const Rect rect = asked.clamped(Rect::of(input));
    double aspect = settings.number("aspect");
    if (aspect == 0) {
        return rect;
    }
    if (settings.flag("follow-orientation") && (aspect < 1) != (rect.width < rect.height)) {
        aspect = 1 / aspect;
    }
    const int width = round_to_int(std::clamp<double>(rect.height * aspect, 1, rect.width));
    const int height = round_to_int(std::clamp<double>(rect.width / aspect, 1, rect.height));
    return {rect.x + (rect.width - width) / 2, rect.y + (rect.height - height) / 2, width, height};
}

Operations build(const Context& step) {
    const Rect kept = kept_part(step, step.full_size);
    const Size size = step.output_size;
    return {remap(size, shifted(std::min(round_to_int(kept.x * step.scale), step.size.width - size.width)),
                  shifted(std::min(round_to_int(kept.y * step.scale), step.size.height - size.height)))};
}

} // namespace

Filter crop() {
    return {
        .name = "crop",
        .title = "Crop",
        .category = Category::geometry,
        .help = "Keeps a rectangle, or the largest middle part that has an aspect ratio.",
        .params =
            {
                integer("x", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"}, "The left edge."),
                integer("y", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"}, "The top edge."),
                integer("width", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"},
                        "0 reaches the right edge."),
                integer("height", {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"},
                        "0 reaches the bottom edge."),
                number("aspect", {.min = 0, .max = 20, .initial = 0, .neutral = 0, .unit = ratio_unit},
                       "Width over height, such as 1.5 or 16:9, within that rectangle. 0 leaves it free."),
                boolean("follow-orientation", false,
                        "Turn the aspect ratio to match each photo: 3:2 becomes 2:3 for an upright one."),
            },
        .build = build,
        .example = "aspect=1",
        .output_size = [](const Settings& settings, Size input) { return kept_part(settings, input).size(); },
    };
}

} // namespace lorikeet::filters::library
