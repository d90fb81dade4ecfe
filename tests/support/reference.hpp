#pragma once

#include "tests/support/images.hpp"

/// Textbook definitions in double precision. They share no code, and no method, with the engine.
namespace lorikeet::test::reference {

struct Hsl {
    /// In turns.
    double hue;
    double saturation;
    double lightness;
};

Hsl to_hsl(const Color& color);
Color from_hsl(const Hsl& hsl, double alpha);
Color turn_hue(const Color& color, double degrees);

/// A float image of `change` applied to each pixel.
Image map(const Image& image, const std::function<Color(const Color&)>& change);

/// The mean of the square around a pixel, weighted by `weight` and by alpha.
Color weighted_mean(const Image& image, int x, int y, int radius, const std::function<double(int dx, int dy)>& weight);

/// Out to six sigmas.
Image gaussian(const Image& image, double sigma);

} // namespace lorikeet::test::reference
