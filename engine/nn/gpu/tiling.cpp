#include "engine/nn/gpu/tiling.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

/// Two for each multiprocessor of a large GPU.
constexpr std::int64_t enough_workgroups = 256;

/// Of these multiples of `unit`, the one that pads `outputs` least; the widest among equals.
int widest_with_least_waste(std::int64_t outputs, int unit, std::initializer_list<int> multiples) {
    // A narrower tile fetches the source more often, which costs about as much as 16 more outputs in each.
    const auto cost = [&](int multiple) {
        return divide_up<std::int64_t>(outputs, unit * multiple) * (unit * multiple + 16);
    };
    return unit * std::ranges::min(multiples, {}, cost);
}

Tiling portable(const Shape& target) {
    Tiling tiling{.kernel = ConvolutionKernel::product_portable, .pixels = 128, .depth = 16};
    tiling.outputs = widest_with_least_waste(target[1], 4, {16, 8, 4, 2, 1});
    tiling.columns = tiling.outputs >= 16 ? 2 : 1;
    return tiling;
}

Tiling on_matrices(ConvolutionKernel kernel, const Shape& target, int team_size, int teams, int rows) {
    const int outputs = widest_with_least_waste(target[1], 16, {4, 3, 2, 1});
    return {
        kernel, teams * team_size, teams * rows * 16, outputs, kernel == ConvolutionKernel::patch_matrices ? 16 : 32,
        rows,   outputs / 16};
}

bool suits_patches(const Program& program, const Convolution& c) {
    const auto is_plain = [](const Window& w) { return w.length == 3 && w.stride == 1 && w.dilation == 1; };
    return is_plain(c.rows) && is_plain(c.columns) && has_aligned_channels(c, 8) &&
           program.buffers[c.source.buffer].storage == Storage::f16;
}

Tiling matrix_tiling(const Program& program, const Layer& layer, const Arithmetic& arithmetic,
                     const gpu::Limits& limits) {
    const Shape& target = layer.target.shape;
    Tiling patches = on_matrices(ConvolutionKernel::patch_matrices, target, arithmetic.team_size, 8, 2);
    if (patches.outputs == 64) {
        // Loads fewer matrices from shared memory than 2 x 4, since a row of pixels serves three rows of weights.
        patches.rows = 4;
        patches.columns = 2;
    }
    if (std::size_t(patches.stage_size()) * 16 > limits.shared_memory) {
        patches.outputs = std::min(patches.outputs, 32);
        patches.rows = 2;
        patches.columns = patches.outputs / 16;
    }
    if (suits_patches(program, std::get<Convolution>(layer.head)) &&
        patches.workgroups(target) >= (arithmetic.matrices == gpu::Matrices::emulated ? 2 : enough_workgroups / 2)) {
        return patches;
    }
    const Tiling large = on_matrices(ConvolutionKernel::product_matrices, target, arithmetic.team_size, 4, 2);
    const Tiling small = on_matrices(ConvolutionKernel::product_matrices, target, arithmetic.team_size, 4, 1);
    return large.workgroups(target) >= enough_workgroups ? large : small;
}

} // namespace

int Tiling::stage_size() const {
    const int teams = pixels / 16 / rows * (outputs / 16 / columns);
    const int factors = kernel == ConvolutionKernel::patch_matrices ? ((pixels / 16 + 2) * 18 + 9 * outputs) * 3
                                                                    : (pixels + outputs) * (depth / 8 + 1);
    return std::max(factors, teams * 16 * (columns * 4 + 1));
}

std::int64_t Tiling::workgroups(const Shape& target) const {
    const auto parts = divide_up<std::int64_t>;
    std::int64_t tiles = parts(target[0] * target[2] * target[3], pixels);
    if (kernel == ConvolutionKernel::patch_matrices) {
        tiles = target[0] * parts(target[2], pixels / 16) * parts(target[3], 16);
    } else if (by_image) {
        tiles = target[0] * parts(target[2] * target[3], pixels);
    }
    return tiles * parts(target[1], outputs);
}

bool wants_halves(const Convolution& convolution) {
    return convolution.source.shape[1] >= 16 && !convolution.depthwise && !convolution.live &&
           convolution.depth() >= 9 * 16;
}

bool has_aligned_channels(const Convolution& convolution, std::int64_t count) {
    const View& source = convolution.source;
    return source.strides[1] == 1 && std::ranges::all_of(std::array{source.offset, source.shape[1], source.strides[0],
                                                                    source.strides[2], source.strides[3]},
                                                         [&](std::int64_t number) { return number % count == 0; });
}

Tiling choose_tiling(const Program& program, const Layer& layer, const Arithmetic& arithmetic,
                     const gpu::Limits& limits) {
    const auto& convolution = std::get<Convolution>(layer.head);
    if (convolution.depthwise) {
        return {};
    }
    const Shape& target = layer.target.shape;
    const bool has_matrices = arithmetic.matrices != gpu::Matrices::none && wants_halves(convolution);
    Tiling tiling = has_matrices ? matrix_tiling(program, layer, arithmetic, limits) : portable(target);
    tiling.by_image = convolution.weights_step != 0;
    if (tiling.kernel != ConvolutionKernel::patch_matrices) {
        // Adding the slices up is a dispatch more, so each must save a few steps.
        constexpr int least_steps = 6;
        const std::int64_t most = convolution.depth() / (least_steps * tiling.depth);
        // The deep, narrow products of a backward pass gain from several workgroups on each multiprocessor.
        const std::int64_t wanted = convolution.live ? 4 * enough_workgroups : enough_workgroups;
        tiling.slices = int(std::max<std::int64_t>(std::min(wanted / tiling.workgroups(target), most), 1));
    }
    return tiling;
}

Tiling choose_tiling(const WeightGradient& gradient) {
    Tiling tiling{.kernel = ConvolutionKernel::weight_gradient, .depth = 16, .by_image = true};
    tiling.pixels = widest_with_least_waste(gradient.convolution.depth(), 16, {4, 2, 1});
    tiling.outputs = widest_with_least_waste(gradient.gradient.shape[1], 32, {4, 2, 1});
    tiling.rows = tiling.pixels == 64 ? 2 : 1;
    tiling.columns = tiling.outputs == 128 ? 2 : 1;
    tiling.threads = tiling.pixels / 4 / tiling.rows * tiling.outputs / 4 / tiling.columns;
    return tiling;
}

} // namespace lorikeet::nn
