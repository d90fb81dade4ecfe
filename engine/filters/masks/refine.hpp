#pragma once

#include "engine/filters/operation.hpp"

/// Snaps a mask's edge to the picture's with a guided filter (He, Sun and Tang, 2010). It is fitted on a coarse grid,
/// the same for any zoom or tile, and applied to the colours at full detail.
namespace lorikeet::filters {

/// On the picture, with the mask as StepInput: makes the sample for fit_edges().
PixelOp weights_as_alpha();

/// `reach` is in pixels of the sample.
std::vector<float> fit_edges(const Image& sample, double reach);

/// On the picture.
PixelOp refined_weights(const TableData& fit, Size size);

} // namespace lorikeet::filters
