#pragma once

#include "engine/nn/program/builder.hpp"

namespace lorikeet::nn {

/// Each is a mean. The target of cross-entropy is a class's index for each row of scores.
enum class LossKind : std::uint8_t { l1, l2, cross_entropy };

struct Loss {
    /// One number.
    Value value;
    /// For the prediction.
    Value gradient;
};

Loss add_loss(Builder& builder, LossKind kind, const Value& prediction, const Value& target);

} // namespace lorikeet::nn
