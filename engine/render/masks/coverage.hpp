#pragma once

#include "engine/core/image/image.hpp"

#include <vector>

namespace lorikeet::render {

/// Rectangles that hold all the weights of a mask that are not zero. They are squares of that side as far as they fit,
/// so that a network needs few programs for them; or all of it at once, if they would leave little out. `weights` have
/// 16 bits.
std::vector<Rect> covered_pieces(const ImagePart& weights, int side);

} // namespace lorikeet::render
