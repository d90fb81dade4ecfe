#pragma once

#include "engine/filters/operation.hpp"

namespace lorikeet::filters {

/// Makes the operations of one step yield `amount` of their result, and the rest of their input.
void apply_mix(Operations& operations, double amount);

} // namespace lorikeet::filters
