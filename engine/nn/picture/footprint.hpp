#pragma once

#include "engine/nn/program/program.hpp"

namespace lorikeet::nn {

/// What a part of a network's output depends on, in pixels of its input.
struct Footprint {
    /// How far it reaches beyond the pixels under it, towards the start and the end of either axis.
    int before = 0;
    int after = 0;
    /// Moving the input by a multiple of this only moves the output.
    int period = 1;

    bool operator==(const Footprint&) const = default;
};

/// Follows the rows and columns of `input` through an unfused program to those of `output`; both are N x C x H x W.
/// Nothing if the output may depend on the whole input, or on where in it a pixel is.
std::optional<Footprint> find_footprint(const Program& program, const View& input, const View& output);

} // namespace lorikeet::nn
