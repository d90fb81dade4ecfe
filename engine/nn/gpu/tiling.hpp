#pragma once

#include "engine/gpu/device.hpp"
#include "engine/nn/program/program.hpp"

namespace lorikeet::nn {

/// Large tiles fetch least, and need the most registers. `plain` uses no kernel that is only for 3 x 3.
enum class Tiles : std::uint8_t { large, medium, small, plain };

/// How a GPU does a network's arithmetic.
struct Arithmetic {
    /// Whether what convolutions read is stored in fp16. Sums are always fp32.
    bool halves = false;
    /// Only with `halves`.
    gpu::Matrices matrices = gpu::Matrices::none;
    /// The invocations that share a matrix.
    int team_size = 0;
    gpu::MatrixShape shape;
    Tiles tiles = Tiles::large;

    bool operator==(const Arithmetic&) const = default;
};

/// Each is a file in shaders/nn.
enum class TiledKernel : std::uint8_t {
    depthwise,
    weight_gradient,
    product_portable,
    attention_portable,
    product_matrices,
    patch_matrices,
    attention_matrices
};

/// How a layer is shared out among workgroups. The shaders explain the terms. In attention, `pixels` are queries and
/// `depth` is keys.
struct Tiling {
    TiledKernel kernel = TiledKernel::depthwise;
    int threads = 128;
    int pixels = 1;
    int outputs = 4;
    int depth = 1;
    /// For the portable kernel, vectors of four outputs in an invocation; for the others, matrices in a team.
    int rows = 1;
    int columns = 1;
    int slices = 1;
    /// Whether no tile spans two images.
    bool by_image = false;

    [[nodiscard]] bool on_matrices() const { return kernel >= TiledKernel::product_matrices; }
    /// In 16-byte elements.
    [[nodiscard]] int stage_size() const;
    /// For one slice of a target of this shape.
    [[nodiscard]] std::int64_t workgroups(const Shape& target) const;
};

/// Whether a convolution has enough products for fp16 to pay. The first of a network has not, and so sees the picture
/// in full precision. Nor have the thin layers of mobile networks, which are the most hurt by rounding. A transformer's
/// are short, but wide enough.
bool wants_halves(const Convolution& convolution);

/// Whether a kernel can read `count` channels of the source in one aligned load.
bool has_aligned_channels(const Convolution& convolution, std::int64_t count);

Tiling choose_tiling(const Program& program, const Layer& layer, const Arithmetic& arithmetic,
                     const gpu::Limits& limits);
Tiling choose_tiling(const WeightGradient& gradient);
Tiling choose_tiling(const Attention& attention, const Arithmetic& arithmetic, const gpu::Limits& limits);

/// In 16-byte elements.
int stage_size(const Attention& attention, const Tiling& tiling);

} // namespace lorikeet::nn
