#pragma once

#include "engine/nn/gpu/tiling.hpp"
#include "engine/nn/program/loops.hpp"

namespace lorikeet::nn {

constexpr std::size_t slot_count = first_operand_slot + Layer::max_operands;

/// As the uniform buffer of shaders/nn/layer.glsl.
struct LayerNumbers {
    struct Place {
        std::array<std::int32_t, max_rank> strides{};
        std::array<std::int32_t, 4> offset{};
    };

    std::array<std::int32_t, max_rank> lengths{};
    std::array<std::int32_t, 12> counts{};
    std::array<float, Layer::max_instructions> literals{};
    std::array<Place, slot_count> places{};
};

struct LayerShader {
    /// Depends on channels and kernels, and on the size of the picture only through the tiling.
    std::string source;
    LayerNumbers numbers;
    /// The program's buffer in each slot that has one. Weights and taps have not.
    std::map<std::size_t, std::size_t> buffers;
    std::int64_t workgroups = 0;
};

/// `tiling` matters only to a convolution.
LayerShader make_shader(const Program& program, const Layer& layer, const Tiling& tiling, const Arithmetic& arithmetic);

} // namespace lorikeet::nn
