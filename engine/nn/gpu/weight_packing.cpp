#include "engine/nn/gpu/weight_packing.hpp"

#include "engine/nn/executable.hpp"
#include "engine/nn/half.hpp"
#include "engine/nn/program/weights.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lorikeet::nn {
namespace {

std::int64_t padded_depth(const Convolution& c, const Tiling& tiling) {
    return tiling.kernel == TiledKernel::patch_matrices ? 9 * round_up<std::int64_t>(c.source.shape[1], tiling.depth)
                                                        : round_up<std::int64_t>(c.depth(), tiling.depth);
}

std::int64_t padded_outputs(const Convolution& c, const Tiling& tiling) {
    return round_up<std::int64_t>(c.weights.shape[0], tiling.outputs);
}

template <class Number>
Bytes bytes_of(const std::vector<Number>& numbers) {
    const std::span bytes = std::as_bytes(std::span(numbers));
    return {bytes.begin(), bytes.end()};
}

/// Blocks of `tiling.depth` rows of the matrix, each stored a column at a time.
Bytes pack_for_matrices(const Convolution& c, const Tiling& tiling, const std::vector<float>& numbers, float unit) {
    const std::int64_t outputs = padded_outputs(c, tiling);
    const std::int64_t inputs = c.source.shape[1];
    const std::vector<float> matrix = weight_matrix(c.weights, numbers, c.depth(), outputs);
    std::vector<Half> packed(padded_depth(c, tiling) * outputs, Half(0.0F));
    const bool by_channel = tiling.kernel == TiledKernel::patch_matrices;
    const int each = by_channel ? 9 * tiling.depth : tiling.depth;
    for (std::int64_t row = 0; row < c.depth(); ++row) {
        const std::int64_t block = (by_channel ? row % inputs : row) / tiling.depth;
        const std::int64_t within = by_channel ? row / inputs * tiling.depth + row % inputs % tiling.depth : row % each;
        for (std::int64_t output = 0; output < outputs; ++output) {
            packed[(block * outputs + output) * each + within] = Half(matrix[row * outputs + output] / unit);
        }
    }
    return bytes_of(packed);
}

} // namespace

std::size_t packed_size(const Convolution& convolution, const Tiling& tiling) {
    return std::size_t(padded_depth(convolution, tiling) * padded_outputs(convolution, tiling)) *
           (tiling.on_matrices() ? 2 : 4);
}

float unit_of_halves(const Program& program, const Convolution& convolution) {
    const auto largest = repacked<float>(program, convolution, "largest", [](const std::vector<float>& numbers) {
        return std::abs(std::ranges::max(numbers, {}, [](float weight) { return std::abs(weight); }));
    });
    constexpr float largest_half = 65504;
    if (*largest > largest_half) {
        throw Overflow(); // Such weights go with inputs that are too small for fp16.
    }
    return std::ldexp(1.0F, std::ilogb(std::max(*largest, 1e-30F)) - 8);
}

std::shared_ptr<const Bytes> pack_weights(const Program& program, const Convolution& convolution,
                                          const Tiling& tiling) {
    const std::string form =
        fmt::format("gpu {} {} {}", int(tiling.kernel), tiling.depth, padded_outputs(convolution, tiling));
    const float unit = tiling.on_matrices() ? unit_of_halves(program, convolution) : 1;
    return repacked<Bytes>(program, convolution, form, [&](const std::vector<float>& numbers) {
        return tiling.on_matrices()
                   ? pack_for_matrices(convolution, tiling, numbers, unit)
                   : bytes_of(weight_matrix(convolution.weights, numbers, padded_depth(convolution, tiling),
                                            padded_outputs(convolution, tiling)));
    });
}

} // namespace lorikeet::nn
