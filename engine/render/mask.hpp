#pragma once

#include "engine/nn/picture/picture_job.hpp"

namespace lorikeet::render {

/// Stretches a mask of 1 x 1 x H x W over `source`, as alpha or as a grey picture, and fills `output` with the part
/// `region` of that.
void apply_mask(const nn::PictureJob& job, const nn::Tensor& mask, const Image& source, const Rect& region,
                const Image& output);

} // namespace lorikeet::render
