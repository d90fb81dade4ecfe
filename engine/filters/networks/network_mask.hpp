#pragma once

#include "engine/filters/operation.hpp"
#include "engine/nn/picture/picture_job.hpp"

namespace lorikeet::filters {

/// As the job says, or else as the values suggest.
bool holds_logits(const nn::PictureJob& job, std::span<const float> mask);

/// Replaces the colours of a picture of this size with a network's mask of 1 x C x H x W, stretched over it.
PixelOp stretched_mask(const nn::PictureJob& job, const nn::Tensor& mask, Size picture);

} // namespace lorikeet::filters
