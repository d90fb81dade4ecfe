#pragma once

#include "engine/filters/operation.hpp"

/// Filters that pick one of the values in a square, in each channel by itself.
namespace lorikeet::filters {

AreaOp median_of_square(Size size, int radius);

enum class Extreme : std::uint8_t { smallest, largest };

Operations extreme_of_square(Size size, int radius, Extreme extreme);

} // namespace lorikeet::filters
