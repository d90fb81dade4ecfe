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

Tiling portable(const Shape& target, Tiles tiles) {
    Tiling tiling{.kernel = TiledKernel::product_portable, .pixels = 128, .depth = 16};
    tiling.outputs = widest_with_least_waste(target[1], 4, {tiles == Tiles::large ? 16 : 8, 8, 4, 2, 1});
    tiling.columns = tiling.outputs >= 16 ? 2 : 1;
    return tiling;
}

/// Teams of `rows` x `columns` matrices each, `teams_down` of them one above the other.
Tiling on_matrices(TiledKernel kernel, int outputs, int team_size, int teams_down, int rows, int columns) {
    return {.kernel = kernel,
            .threads = teams_down * (outputs / 16 / columns) * team_size,
            .pixels = teams_down * rows * 16,
            .outputs = outputs,
            .depth = kernel == TiledKernel::patch_matrices ? 16 : 32,
            .rows = rows,
            .columns = columns};
}

/// Four teams with up to 16 matrices of sums each, so that two workgroups fit a multiprocessor's registers. Teams are
/// tall, since a row of pixels serves three rows of weights.
Tiling patch_tiling(int outputs, const Arithmetic& arithmetic, const gpu::Limits& limits) {
    const auto patches = std::bind_front(on_matrices, TiledKernel::patch_matrices);
    const int team = arithmetic.team_size;
    const Tiling large = outputs == 64 ? patches(outputs, team, 2, 8, 2)
                                       : patches(outputs, team, 4, outputs == 32 ? 8 : 5, outputs / 16);
    if (arithmetic.tiles == Tiles::large && std::size_t(large.stage_size()) * 16 <= limits.shared_memory) {
        return large;
    }
    return patches(32, team, 4, arithmetic.tiles == Tiles::small ? 2 : 4, 2);
}

bool suits_patches(const Program& program, const Convolution& c) {
    const auto is_plain = [](const Window& w) { return w.length == 3 && w.stride == 1 && w.dilation == 1; };
    return is_plain(c.rows) && is_plain(c.columns) && has_aligned_channels(c, 8) &&
           program.buffers[c.source.buffer].storage == Storage::f16;
}

Tiling matrix_tiling(const Program& program, const Layer& layer, const Arithmetic& arithmetic,
                     const gpu::Limits& limits) {
    const Shape& target = layer.target.shape;
    const int outputs = widest_with_least_waste(target[1], 16, {4, 3, 2, 1});
    const std::int64_t enough = arithmetic.matrices == gpu::Matrices::emulated ? 2 : enough_workgroups * 3 / 8;
    if (const Tiling patches = patch_tiling(outputs, arithmetic, limits);
        arithmetic.tiles != Tiles::plain && suits_patches(program, std::get<Convolution>(layer.head)) &&
        patches.workgroups(target) >= enough) {
        return patches;
    }
    const auto product = [&](int rows, int columns) {
        return on_matrices(TiledKernel::product_matrices, outputs, arithmetic.team_size, 4, rows, columns);
    };
    const Tiling large = product(2, outputs == 64 ? 2 : outputs / 16);
    return large.workgroups(target) >= enough ? large : product(1, outputs / 16);
}

} // namespace

int Tiling::stage_size() const {
    const int teams = pixels / 16 / rows * (outputs / 16 / columns);
    const int factors = kernel == TiledKernel::patch_matrices ? (pixels / 16 + 2) * 18 * 3 + outputs * 19
                                                              : (pixels + outputs) * (depth / 8 + 1);
    return std::max(factors, teams * 16 * 10);
}

std::int64_t Tiling::workgroups(const Shape& target) const {
    const auto parts = divide_up<std::int64_t>;
    std::int64_t tiles = parts(target[0] * target[2] * target[3], pixels);
    if (kernel == TiledKernel::patch_matrices) {
        tiles = target[0] * parts(target[2], pixels / 16) * parts(target[3], 16);
    } else if (by_image) {
        tiles = target[0] * parts(target[2] * target[3], pixels);
    }
    return tiles * parts(target[1], outputs);
}

bool wants_halves(const Convolution& convolution) {
    const bool is_deep = convolution.depth() >= 9 * 16;
    const bool is_wide = convolution.depth() >= 48 && convolution.weights.count() >= 96 * 96;
    return convolution.source.shape[1] >= 16 && !convolution.depthwise && !convolution.live && (is_deep || is_wide);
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
    Tiling tiling =
        has_matrices ? matrix_tiling(program, layer, arithmetic, limits) : portable(target, arithmetic.tiles);
    tiling.by_image = convolution.weights_step != 0;
    if (tiling.kernel != TiledKernel::patch_matrices) {
        // Adding the slices up is a dispatch more, so each must save a few steps.
        constexpr int least_steps = 6;
        const std::int64_t most = convolution.depth() / (least_steps * tiling.depth);
        // The deep, narrow products of a backward pass gain from several workgroups on each multiprocessor.
        const std::int64_t wanted = convolution.live ? 4 * enough_workgroups : enough_workgroups;
        tiling.slices = int(std::max<std::int64_t>(std::min(wanted / tiling.workgroups(target), most), 1));
    }
    return tiling;
}

int stage_size(const Attention& attention, const Tiling& tiling) {
    const auto line = [](const View& view) { return 2 * divide_up(int(view.shape.back()), 16) + 1; };
    return tiling.depth * (line(attention.keys) + line(attention.values)) + tiling.pixels * (tiling.depth / 4 + 1);
}

Tiling choose_tiling(const Attention& attention, const Arithmetic& arithmetic, const gpu::Limits& limits) {
    constexpr int keys = 32;
    const auto sixteens = int(std::min<std::int64_t>(divide_up<std::int64_t>(attention.query_count(), 16), 4));
    // Each of a team's 16 queries needs an invocation of its own. The widest heads take 27 KB of shared memory.
    if (arithmetic.matrices != gpu::Matrices::none && arithmetic.team_size >= 16) {
        return {.kernel = TiledKernel::attention_matrices,
                .threads = sixteens * arithmetic.team_size,
                .pixels = sixteens * 16,
                .depth = keys};
    }
    // In 16-byte elements: a line for each of 32 queries and each key, and one of scores for each query.
    const auto line = divide_up(int(std::max(attention.keys.shape.back(), attention.values.shape.back())), 4) + 8;
    const bool has_room = std::size_t((32 + keys) * line + 32 * (keys / 4 + 1)) * 16 <= limits.shared_memory;
    const int queries = sixteens > 1 && has_room ? 32 : 16;
    return {.kernel = TiledKernel::attention_portable,
            .threads = queries / 2 * (keys / 4),
            .pixels = queries,
            .depth = keys};
}

Tiling choose_tiling(const WeightGradient& gradient) {
    Tiling tiling{.kernel = TiledKernel::weight_gradient, .depth = 16, .by_image = true};
    tiling.pixels = widest_with_least_waste(gradient.convolution.depth(), 16, {4, 2, 1});
    tiling.outputs = widest_with_least_waste(gradient.gradient.shape[1], 32, {4, 2, 1});
    tiling.rows = tiling.pixels == 64 ? 2 : 1;
    tiling.columns = tiling.outputs == 128 ? 2 : 1;
    tiling.threads = tiling.pixels / 4 / tiling.rows * tiling.outputs / 4 / tiling.columns;
    return tiling;
}

} // namespace lorikeet::nn
