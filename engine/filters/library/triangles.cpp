#include "engine/filters/filter.hpp"
#include "engine/filters/shared_function.hpp"

#include <numbers>

namespace lorikeet::shaders {
#include "filters/triangle_fill.glsl"
#include "filters/triangle_means.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {
namespace {

/// See shaders/lib/triangle_grid.glsl.
struct Grid {
    int side = 0;
    TableData tops;
    TableData bands;
    TableData slants;

    [[nodiscard]] int top(int band) const { return int((*tops)[std::size_t(band)]); }
    [[nodiscard]] int band(int y) const { return int((*bands)[std::size_t(y)]); }
    /// No triangle after this one reaches a column, and none more than two before it.
    [[nodiscard]] int last_triangle(int x) const { return (128 * x + 64) / side + 1; }
};

Grid make_grid(double side_pixels, int height) {
    const int side = round_to_int(64 * side_pixels);
    const double band_height = side_pixels * std::numbers::sqrt3 / 2;
    std::vector<float> tops;
    std::vector<float> bands;
    std::vector<float> slants;
    for (int y = 0; y < height; ++y) {
        const double position = (y + 0.5) / band_height;
        const int band = int(position);
        if (band == std::ssize(tops)) {
            tops.push_back(float(y));
        }
        const double down = position - band;
        bands.push_back(float(band));
        slants.push_back(float(std::floor((band % 2 == 0 ? down : 1 - down) * side / 2)));
    }
    tops.push_back(float(height));
    return {side, make_table(std::move(tops)), make_table(std::move(bands)), make_table(std::move(slants))};
}

Operations build(const Context& step) {
    const double side = std::max(step.number("size") * step.scale, 2.0);
    const Grid grid = make_grid(side, step.size.height);
    const int width = step.size.width;
    // Keeps a shader's loops within software Vulkan's limit. Smaller triangles are averaged in full.
    const int stride = int(std::ceil(side / 200));
    const AreaOp means{
        .size = {grid.last_triangle(width - 1) + 1, grid.band(step.size.height - 1) + 1},
        .reads =
            [=](const Rect& r) {
                return Rect::between(std::clamp((r.x - 1) * grid.side / 128, 0, width - 1), grid.top(r.y),
                                     std::min(r.right() * grid.side / 128 + 1, width), grid.top(r.bottom()));
            },
        .cost = 30 * side * side / stride / stride,
    };
    const AreaOp fill{
        .size = step.size,
        .reads =
            [=](const Rect& r) {
                return Rect::between(grid.last_triangle(r.x) - 2, grid.band(r.y), grid.last_triangle(r.right() - 1) + 1,
                                     grid.band(r.bottom() - 1) + 1);
            },
        .weighs_alpha = false,
        .cost = 30,
    };
    return {
        gathering<shaders::triangle_means>("triangle_means", means, grid.tops, grid.slants, grid.side, width, stride),
        gathering<shaders::triangle_fill>("triangle_fill", fill, grid.bands, grid.slants, grid.side)};
}

} // namespace

Filter triangles() {
    return {
        .name = "triangles",
        .title = "Triangles",
        .category = Category::effect,
        .help = "Fills each triangle of an equilateral grid with its mean colour.",
        .params = {number("size", {.min = 2, .max = 2000, .initial = 24, .unit = "px"}, "The side of a triangle.")},
        .build = build,
    };
}

} // namespace lorikeet::filters::library
