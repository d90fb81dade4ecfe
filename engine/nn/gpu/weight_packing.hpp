#pragma once

#include "engine/nn/gpu/tiling.hpp"

namespace lorikeet::nn {

/// The power of two in which fp16 weights are counted, so that a layer's small ones keep their digits.
float unit_of_halves(const Program& program, const Convolution& convolution);

using Bytes = std::vector<std::byte>;

/// Known without the work of packing them.
std::size_t packed_size(const Convolution& convolution, const Tiling& tiling);

/// As the tiling's kernel reads them. Throws Overflow if they are to be fp16 and do not fit.
std::shared_ptr<const Bytes> pack_weights(const Program& program, const Convolution& convolution, const Tiling& tiling);

} // namespace lorikeet::nn
