#include "engine/filters/masks/weights.hpp"

#include "engine/filters/geometry/shader_map.hpp"
#include "engine/filters/networks/network_mask.hpp"
#include "engine/filters/separable/separable.hpp"
#include "engine/filters/shared_function.hpp"

#include <numbers>

namespace lorikeet::shaders {
#include "filters/masks/color_weight.glsl"
#include "filters/masks/combined_weight.glsl"
#include "filters/masks/file_weight.glsl"
#include "filters/masks/grid_weight.glsl"
#include "filters/masks/image_weight.glsl"
#include "filters/masks/linear_weight.glsl"
#include "filters/masks/luminance_weight.glsl"
#include "filters/masks/painted_weight.glsl"
#include "filters/masks/radial_weight.glsl"
#include "filters/masks/scaled_weight.glsl"
#include "filters/masks/solid_color.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {
namespace {

PixelOp opaque(PixelOp op) {
    op.makes_opaque = true;
    return op;
}

shaders::vec3 color_of(const Settings& settings) {
    const std::vector<double>& color = settings.list("color");
    return {float(color[0]), float(color[1]), float(color[2])};
}

/// From the picture to a grid of this size that covers the original.
PointMap to_grid(Size grid, const Placement& placement) {
    return placement.from_fractions().inverse().then(PointMap::stretch({1, 1}, grid));
}

/// Of one place, whose values for the classes lie `stride` apart.
float share_of_class(std::span<const float> values, std::size_t stride, int wanted, bool has_logits) {
    const std::size_t own = std::size_t(std::max(wanted, 0)) * stride;
    float share = values[own];
    if (has_logits) {
        float sum = 0;
        for (std::size_t i = 0; i < values.size(); i += stride) {
            sum += shaders::exp2(std::min(std::numbers::log2e_v<float> * (values[i] - values[own]), 60.0F));
        }
        share = 1 / sum;
    }
    return wanted < 0 ? 1 - share : share;
}

} // namespace

AreaOp blank(Size size) {
    return {.size = size,
            .reads = [](const Rect& /*rect*/) { return Rect{0, 0, 1, 1}; },
            .weighs_alpha = false,
            .cost = 1,
            .cpu =
                [](const Planes& /*in*/, const Planes& out) {
                    for (int i = 0; i < out.rect().height * out.channels(); ++i) {
                        std::fill_n(out.row(i % out.channels(), out.rect().y + i / out.channels()), out.rect().width,
                                    0.0F);
                    }
                },
            .gpu = {.source = "#include \"passes/copy.glsl\"\n"}};
}

Operations linear_weights(const Context& part) {
    const Point first = part.placement.in_sides({part.number("x1"), part.number("y1")});
    const Point along = part.placement.in_sides({part.number("x2"), part.number("y2")}) - first;
    const PointMap to_pixels = PointMap{along, {-along.y, along.x}, first}.then(part.placement.from_sides());
    return {per_pixel<shaders::linear_weight>("masks/linear_weight", Position{}, ShaderMap(to_pixels.inverse()).to_x)};
}

Operations radial_weights(const Context& part) {
    const double radius = part.number("radius");
    const double other_radius = radius / part.number("aspect");
    const double angle = part.number("degrees") * std::numbers::pi / 180;
    const PointMap ellipse{Point{std::cos(angle), std::sin(angle)} * radius,
                           Point{-std::sin(angle), std::cos(angle)} * other_radius,
                           part.placement.in_sides({part.number("x"), part.number("y")})};
    const ShaderMap map(ellipse.then(part.placement.from_sides()).inverse());
    const double softness = std::max(part.number("softness"), part.placement.pixel() / std::min(radius, other_radius));
    return {per_pixel<shaders::radial_weight>("masks/radial_weight", Position{}, map.to_x, map.to_y, 1 - softness)};
}

WeightGrid WeightGrid::of(const nn::PictureJob& job, const nn::Tensor& output, int wanted) {
    const Size size{int(output.shape[3]), int(output.shape[2])};
    const std::span<const float> all = output.floats();
    const bool has_logits = holds_logits(job, all);
    const bool is_whole =
        std::ranges::all_of(all, [](float value) { return value >= 0 && value == std::floor(value); });
    std::vector<float> shares(size.area());
    for (std::size_t i = 0; i < shares.size(); ++i) {
        if (output.shape[1] > 1) {
            shares[i] = share_of_class(all.subspan(i), shares.size(), wanted, has_logits);
        } else if (wanted >= 0 || (is_whole && !job.output_range)) {
            // Each place has the number of its class.
            shares[i] = float(wanted >= 0 ? round_to_int(all[i]) == wanted : all[i] > 0.5F);
        } else {
            shares[i] = has_logits ? 1 / (1 + std::exp(std::clamp(-all[i], -60.0F, 60.0F))) : all[i];
        }
    }
    // A softmax never quite reaches zero, and a masked network could then skip nothing.
    constexpr double noise = 0.001;
    return {make_table(std::move(shares)), size, noise, 1 - noise};
}

PixelOp grid_weights(const WeightGrid& grid, const Placement& placement) {
    const ShaderMap map(to_grid(grid.size, placement));
    return per_pixel<shaders::grid_weight>("masks/grid_weight", Position{}, map.to_x, map.to_y, grid.values,
                                           grid.size.width, grid.size.height, grid.none, grid.full);
}

Operations luminance_weights(const Context& part) {
    return {opaque(per_pixel<shaders::luminance_weight>("masks/luminance_weight", part.number("low"),
                                                        part.number("high"), part.number("softness")))};
}

Operations color_weights(const Context& part) {
    return {opaque(per_pixel<shaders::color_weight>("masks/color_weight", color_of(part), part.number("tolerance"),
                                                    part.number("softness")))};
}

Operations solid_color(const Context& step) {
    return {opaque(per_pixel<shaders::solid_color>("masks/solid_color", color_of(step)))};
}

PixelOp painted_weights() {
    return per_pixel<shaders::painted_weight>("masks/painted_weight");
}

Operations file_weights(Size file, bool of_alpha, const Placement& placement) {
    const PointMap map = placement.from_fractions();
    const auto needed = [](int length, Point side) {
        return std::clamp(round_to_int(std::min(side.length(), 1e9)), 1, length);
    };
    Operations operations =
        resize(file, {needed(file.width, map.across), needed(file.height, map.down)}, Interpolation::linear);
    // The operation that reads alpha cannot itself be one that drops it.
    operations.insert(operations.begin(), {per_pixel<shaders::file_weight>("masks/file_weight", int(of_alpha)),
                                           opaque(scaled_weights(1, 0))});
    return operations;
}

AreaOp placed_weights(Size weights, Size size, const Placement& placement) {
    const PointMap back = to_grid(weights, placement);
    const auto reads = [=](const Rect& rect) {
        Rect bounds;
        for (const int y : {rect.y, rect.bottom()}) {
            for (const int x : {rect.x, rect.right()}) {
                const Point corner = back.forwards({double(x), double(y)});
                bounds = bounds.united(pixels_around(corner, corner, {2, 2}));
            }
        }
        return bounds.clamped(Rect::of(weights)).grown(1, 1);
    };
    const ShaderMap map(back);
    return gathering<shaders::image_weight>(
        "masks/image_weight", {.size = size, .reads = reads, .weighs_alpha = false, .cost = 40}, map.to_x, map.to_y,
        shaders::vec2(float(weights.width - 1), float(weights.height - 1)));
}

PixelOp scaled_weights(double gain, double offset) {
    return per_pixel<shaders::scaled_weight>("masks/scaled_weight", gain, offset);
}

PixelOp combined_weights(Combine how) {
    return per_pixel<shaders::combined_weight>("masks/combined_weight", StepInput{}, int(how));
}

} // namespace lorikeet::filters
