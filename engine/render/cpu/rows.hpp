#pragma once

#include "engine/core/image/image.hpp"

#include <array>

/// The loops that move pixels between their stored form and one array of floats for each channel.
namespace lorikeet::render {

/// Red, green, blue and alpha. A null alpha is full.
using Channels = std::array<float*, 4>;

void unpack(const Image& image, int x, int y, int count, const Channels& to);
/// At most `most_run_pixels`.
void pack(const Channels& from, int count, const Image& image, int x, int y);

void premultiply(const Channels& row, int count);
void unpremultiply(const Channels& row, int count);

} // namespace lorikeet::render
