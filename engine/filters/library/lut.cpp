#include "engine/filters/filter.hpp"
#include "engine/filters/luts/lut_file.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/lut_1d.glsl"
#include "filters/lut_3d.glsl"
#include "filters/lut_shaped.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {
namespace {

shaders::vec3 low(const LutTable& table) {
    return {table.low[0], table.low[1], table.low[2]};
}

shaders::vec3 gain(const LutTable& table) {
    return 1.0F / (shaders::vec3(table.high[0], table.high[1], table.high[2]) - low(table));
}

Operations build(const Context& step) {
    const LutTable& curves = step.attached<Lut>().curves;
    const LutTable& cube = step.attached<Lut>().cube;
    if (cube.size == 0) {
        return {per_channel<shaders::lut_1d>("lut_1d", curves.values, curves.size, low(curves), gain(curves))};
    }
    if (curves.size == 0) {
        return {per_pixel<shaders::lut_3d>("lut_3d", cube.values, cube.size, low(cube), gain(cube))};
    }
    return {per_pixel<shaders::lut_shaped>("lut_shaped", curves.values, curves.size, low(curves), gain(curves),
                                           cube.values, cube.size, low(cube), gain(cube))};
}

} // namespace

Filter lut() {
    return {
        .name = "lut",
        .title = "LUT",
        .category = Category::color,
        .help = "Applies a colour lookup table, with tetrahedral interpolation.",
        .params = {file("A .cube file (1D, 3D, or a 1D shaper and 3D), a .3dl file, or a Hald or tiled image.",
                        {".cube", ".3dl"}, {".png", ".tif", ".tiff"})},
        .build = build,
        .load = [](const std::filesystem::path& path) -> std::shared_ptr<const Attachment> { return read_lut(path); },
    };
}

} // namespace lorikeet::filters::library
