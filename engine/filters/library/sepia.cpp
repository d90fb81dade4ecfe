#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/sepia.glsl"
}

namespace lorikeet::filters::library {

Filter sepia() {
    return {
        .name = "sepia",
        .title = "Sepia",
        .category = Category::color,
        .help = "Brown tones, by the matrix of the CSS sepia filter.",
        .build = [](const Context&) -> Operations { return {per_pixel<shaders::sepia>("sepia")}; },
    };
}

} // namespace lorikeet::filters::library
