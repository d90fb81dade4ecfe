#pragma once

#include "engine/filters/operation.hpp"
#include "engine/io/profile.hpp"

namespace lorikeet::filters {

/// Multiplies the red, green and blue light of pixels that are encoded as `profile` says.
PixelOp light_gain(const io::Profile& profile, const std::array<float, 3>& gain);

} // namespace lorikeet::filters
