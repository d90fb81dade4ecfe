#pragma once

#include "engine/nn/program/program.hpp"

#include <span>

namespace lorikeet::nn {

/// Works out a layer that reads only constants, and is no convolution, into the buffer of its target. It computes in
/// doubles, so that arithmetic on lengths is exact.
void fold(const Program& program, const Layer& layer, std::span<double> buffer);

} // namespace lorikeet::nn
