#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/grayscale.glsl"
}

namespace lorikeet::filters::library {

Filter grayscale() {
    return {
        .name = "grayscale",
        .title = "Greyscale",
        .category = Category::color,
        .help = "Replaces each colour with its Rec. 709 luma.",
        .build = [](const Context&) -> Operations { return {per_pixel<shaders::grayscale>("grayscale")}; },
    };
}

} // namespace lorikeet::filters::library
