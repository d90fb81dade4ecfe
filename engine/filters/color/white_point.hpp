#pragma once

#include <array>

namespace lorikeet::filters {

/// The colour of the light that a photo was taken in.
struct WhitePoint {
    static constexpr double warmest = 2500;
    static constexpr double coolest = 15000;

    /// In kelvins.
    double temperature = 6500;
    /// In stops of green, from -1 to 1.
    double tint = 0;

    /// The one that makes this colour grey, or comes nearest. It is in linear light, and no channel is zero.
    static WhitePoint of(const std::array<float, 3>& light);

    /// In linear sRGB, in which 6500 K is white. The tint plays no part.
    [[nodiscard]] std::array<double, 3> color() const;
    /// For red, green and blue light. White keeps its luminance.
    [[nodiscard]] std::array<float, 3> correction() const;
};

} // namespace lorikeet::filters
