#pragma once

#include "engine/nn/operators/operators.hpp"

namespace lorikeet::nn {

/// A kernel on one axis of an input.
struct Sliding : Window {
    std::int64_t pad_after = 0;
    /// Of the result.
    std::int64_t positions = 0;
};

/// From the attributes that convolutions and pools share. There is one for each axis after the channels.
std::vector<Sliding> read_windows(const Call& call, const Integers& kernel);

} // namespace lorikeet::nn
