#pragma once

#include "engine/core/image/image.hpp"

#include <array>

namespace lorikeet::bench {

struct HeatLevel {
    /// The largest difference that gets this colour, in levels of 255.
    double most;
    std::array<std::uint8_t, 3> color;
};

inline constexpr std::array heat_scale{HeatLevel{0, {52, 52, 60}}, HeatLevel{1, {40, 110, 220}},
                                       HeatLevel{2, {240, 200, 40}}, HeatLevel{1e300, {240, 50, 50}}};

/// Where two images of one size and depth differ: the part `region` of a map of the size `scaled`. Each of its pixels
/// shows the worst of those that it covers, so that a single wrong pixel can be seen at any zoom.
Image heat_map(const Image& a, const Image& b, Size scaled, const Rect& region);

} // namespace lorikeet::bench
