#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/remap.hpp"

namespace lorikeet::filters::library {

Filter flip() {
    return {
        .name = "flip",
        .title = "Flip",
        .category = Category::geometry,
        .help = "Mirrors the photo.",
        .params = {choice("direction", {"horizontal", "vertical", "both"}, "Horizontal swaps left and right.")},
        .build = [](const Context& step) -> Operations {
            const std::string& direction = step.text("direction");
            return {remap(step.size, direction == "vertical" ? shifted(0) : mirrored(step.size.width),
                          direction == "horizontal" ? shifted(0) : mirrored(step.size.height))};
        },
        .point_map =
            [](const Settings& settings, Size input, Size output) {
                const std::string& direction = settings.text("direction");
                return PointMap::about_middle({direction == "vertical" ? 1.0 : -1.0, 0},
                                              {0, direction == "horizontal" ? 1.0 : -1.0}, input, output);
            },
    };
}

} // namespace lorikeet::filters::library
