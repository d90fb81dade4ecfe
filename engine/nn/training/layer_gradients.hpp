#pragma once

#include "engine/nn/program/builder.hpp"

#include <functional>

namespace lorikeet::nn {

/// What one view that a layer reads gets of the gradient.
struct Share {
    View view;
    /// Adds the layers for it, and so is only called if it is needed. The result has the shape of the view.
    std::function<Value()> make;
};

/// The chain rule for one layer that has not been fused. `gradient` is for its target.
std::vector<Share> shares_of(Builder& builder, const Layer& layer, const Value& gradient);

} // namespace lorikeet::nn
