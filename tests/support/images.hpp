#pragma once

#include "engine/core/image/image.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>
#include <functional>

namespace lorikeet::test {

/// Red, green, blue and alpha, where 1 is full.
using Color = std::array<double, 4>;
using Painter = std::function<Color(int x, int y)>;

Image paint(Size size, Depth depth, const Painter& painter);
Image solid(Color color, Size size = {1, 1}, Depth depth = Depth::u8);
/// From levels of 255.
Color rgb(double r, double g, double b, double a = 255);

/// Noise over gradients and edges. With `alpha`, it has clear, partial and full areas.
Image random_image(Size size, Depth depth, bool alpha, unsigned seed);

/// Beyond the edges, the nearest pixel.
Color pixel(const Image& image, int x = 0, int y = 0);

/// At most `share` of the pixels may differ in any channel by more than `levels` of 255.
testing::AssertionResult are_close(const Image& actual, const Image& expected, double levels, double share = 0);

} // namespace lorikeet::test
