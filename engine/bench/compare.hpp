#pragma once

#include "engine/core/image/image.hpp"

#include <optional>

namespace lorikeet::bench {

/// Of the values as they are stored, whatever their profiles. Alpha counts only if either image has transparency.
struct Comparison {
    /// In levels of 255.
    double max_diff = 0;
    /// In dB; nothing if the images are equal.
    std::optional<double> psnr;
    /// As Wang, Bovik, Sheikh and Simoncelli define it, with a Gaussian window of sigma 1.5, averaged over the
    /// channels. Nothing if a side is shorter than the window's 11 pixels.
    std::optional<double> ssim;
};

/// Of two images of one size, as in Comparison.
std::optional<double> psnr(const Image& a, const Image& b);

/// Throws an Error if they differ in size.
Comparison compare(const Image& a, const Image& b);

} // namespace lorikeet::bench
