#pragma once

#include "engine/core/image/image.hpp"

#include <vector>

/// A bilateral grid (Chen, Paris and Durand, 2007) of a whole picture: what lies around each place, among the pixels of
/// each luma. It smooths without crossing edges, and serves the picture at any size.
namespace lorikeet::filters::tone_grid {

/// The nodes across and down, from edge to edge, and from black to white.
constexpr int side = 40;
constexpr int levels = 17;

/// For each row, column and level: the mean luma, and the mean of the darkest channel. The colour of the haze follows.
std::vector<float> measure(const Image& sample);

} // namespace lorikeet::filters::tone_grid
