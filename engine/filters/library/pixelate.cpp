#include "engine/filters/filter.hpp"
#include "engine/filters/geometry/remap.hpp"
#include "engine/filters/separable/separable.hpp"

namespace lorikeet::filters::library {
namespace {

Operations build(const Context& step) {
    // In a preview a square may end within a pixel, which then counts in part.
    const double side = step.number("size") * step.scale;
    if (side <= 1) {
        return {};
    }
    const Mapping square_of = [=](int pixel) { return int((pixel + 0.5) / side); };
    const auto means = [&](int length) {
        return Resampling{.length = square_of(length - 1) + 1,
                          .first_centre = (side - 1) / 2,
                          .step = side,
                          .reach = (side + 1) / 2,
                          .weight = [=](double offset) { return std::min((side + 1) / 2 - std::abs(offset), 1.0); },
                          .stops_at_edge = true};
    };
    const AreaOp rows = resample_axis(step.size, Axis::vertical, means(step.size.height));
    return {rows, resample_axis(rows.size, Axis::horizontal, means(step.size.width)),
            remap(step.size, square_of, square_of)};
}

} // namespace

Filter pixelate() {
    return {
        .name = "pixelate",
        .title = "Pixelate",
        .category = Category::effect,
        .help = "Fills each square of a grid with its mean colour.",
        .params = {integer("size", {.min = 1, .max = 2000, .initial = 16, .neutral = 1, .unit = "px"},
                           "The side of a square.")},
        .build = build,
    };
}

} // namespace lorikeet::filters::library
