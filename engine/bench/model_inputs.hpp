#pragma once

#include "engine/core/image/geometry.hpp"
#include "engine/nn/model/model.hpp"

namespace lorikeet::bench {

/// A tensor for each of a model's inputs: seeded reals from 0 to 1, and ones where it takes integers. Pictures of any
/// size get the smallest that it takes from `wanted` up, or from `usual`; a classifier then gets 224 x 224. Any other
/// open length is 1.
std::vector<nn::Tensor> made_up_inputs(const std::shared_ptr<const nn::Model>& model, std::optional<Size> wanted,
                                       Size usual);

} // namespace lorikeet::bench
