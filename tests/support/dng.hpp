#pragma once

#include "tests/support/images.hpp"
#include "tests/support/tiff_writer.hpp"

namespace lorikeet::test {

constexpr std::string_view rggb = "0112";
constexpr std::string_view x_trans = "110112112110201021112110110112021201";

/// A camera whose primaries are sRGB's.
struct Camera {
    /// A digit for each place of a square: 0 red, 1 green, 2 blue. Without one, a pixel has `planes` samples.
    std::string pattern{rggb};
    int planes = 1;
    /// What it sees of white.
    std::array<double, 3> neutral{1, 1, 1};
    int black = 0;
    int white = 65'535;
    /// They replace those that it would write.
    std::vector<TiffWriter::Tag> tags;

    /// A DNG file of a scene in linear light.
    [[nodiscard]] std::string shoot(const Image& scene) const;
};

/// As the values of a tag of fractions.
std::vector<int> fractions(const std::vector<double>& numbers);

} // namespace lorikeet::test
