#pragma once

#include "engine/filters/cpu/shortcuts.hpp"

namespace lorikeet::filters {

/// Both axes of a symmetric blur on 8-bit pixels, in 16-bit fixed point: a register holds twice as many values as in
/// float, and nothing is converted. It is within a fifth of a level of float before rounding.
ByteRows blur_bytes(const std::vector<float>& weights);

} // namespace lorikeet::filters
