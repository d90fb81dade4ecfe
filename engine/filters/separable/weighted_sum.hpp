#pragma once

#include <span>

namespace lorikeet::filters {

/// out[x] = the sum over i of weights[i] * lines[i][x]. The inner loop of every linear filter on the CPU.
void weighted_sum(std::span<const float* const> lines, const float* weights, float* out, int count);

} // namespace lorikeet::filters
