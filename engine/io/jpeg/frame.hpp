#pragma once

// Private to engine/io: how a JPEG picture is cut into blocks of 8 x 8 samples, and those are grouped into MCUs.

#include "engine/core/image/geometry.hpp"

#include <array>
#include <span>

namespace lorikeet::io::jpeg {

constexpr int block_samples = 64;
constexpr int most_components = 3;
constexpr int most_mcu_blocks = 10;

/// As in shaders/jpeg/frame.glsl.
struct Component {
    /// Its blocks in an MCU.
    Size sampling;
    /// The pixels that one of its samples stands for.
    Size reduction;
    /// In samples.
    Size size;
    /// Padded to whole MCUs.
    Size blocks;
    /// Where its first block comes in an MCU.
    std::int32_t first_slot = 0;
    /// In words of four samples.
    std::int32_t plane_start = 0;
    /// In zigzag order.
    std::array<std::int32_t, block_samples> quantisers{};
};

/// As in shaders/jpeg/frame.glsl.
struct Frame {
    Size size;
    std::int32_t mcu_columns = 0;
    std::int32_t mcu_blocks = 0;
    std::int32_t block_count = 0;
    std::int32_t component_count = 0;
    std::array<std::int32_t, most_mcu_blocks> component_in_slot{};
    std::array<Component, most_components> components{};

    /// Each component's sampling and quantisers must be set. The samplings divide the largest, and fit an MCU.
    static Frame of(Size size, std::span<const Component> components);

    [[nodiscard]] std::span<const Component> used_components() const {
        return std::span(components).first(std::size_t(component_count));
    }
    [[nodiscard]] std::size_t plane_bytes() const { return std::size_t(block_count) * block_samples; }
};

/// From the order of rows to that of a file.
std::array<std::int32_t, block_samples> in_zigzag_order(std::span<const std::uint16_t, block_samples> values);

} // namespace lorikeet::io::jpeg
