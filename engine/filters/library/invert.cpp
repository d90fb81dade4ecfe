#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/gain_and_offset.glsl"
}

namespace lorikeet::filters::library {

Filter invert() {
    return {
        .name = "invert",
        .title = "Invert",
        .category = Category::color,
        .help = "Makes a negative.",
        .build = [](const Context&) -> Operations {
            return {per_pixel<shaders::gain_and_offset>("gain_and_offset", -1.0, 1.0)};
        },
    };
}

} // namespace lorikeet::filters::library
