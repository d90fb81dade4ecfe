#pragma once

#include "engine/filters/operation.hpp"

namespace lorikeet::filters {

/// Takes each pixel from StepInput towards itself by `amount`, and by MaskValue if it `has_mask`.
PixelOp blend(double amount, bool has_mask, bool weighs_alpha);

/// Keeps the colours, with no alpha.
PixelOp transparent();

} // namespace lorikeet::filters
