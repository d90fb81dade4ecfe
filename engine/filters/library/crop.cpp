#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/crop_rectangle.hpp"
#include "engine/filters/geometry/remap.hpp"

namespace lorikeet::filters::library {
namespace {

Param length(std::string name, std::string help) {
    return with_role(Role::rectangle,
                     integer(std::move(name), {.min = 0, .max = max_side, .initial = 0, .neutral = 0, .unit = "px"},
                             std::move(help)));
}

Operations build(const Context& step) {
    const Rect kept = crop_rectangle(step, step.full_size);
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
                length("x", "The left edge."),
                length("y", "The top edge."),
                length("width", "0 reaches the right edge."),
                length("height", "0 reaches the bottom edge."),
                number("aspect", {.min = 0, .max = 20, .initial = 0, .neutral = 0, .unit = ratio_unit},
                       "Width over height, such as 1.5 or 16:9, within that rectangle. 0 leaves it free."),
                boolean("follow-orientation", false,
                        "Turn the aspect ratio to match each photo: 3:2 becomes 2:3 for an upright one."),
            },
        .build = build,
        .example = "aspect=1",
        .output_size = [](const Settings& settings, Size input) { return crop_rectangle(settings, input).size(); },
        .point_map =
            [](const Settings& settings, Size input, Size /*output*/) {
                const Rect kept = crop_rectangle(settings, input);
                return PointMap{.origin = {-double(kept.x), -double(kept.y)}};
            },
    };
}

} // namespace lorikeet::filters::library
