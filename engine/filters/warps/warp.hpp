#pragma once

#include "engine/core/image/point_map.hpp"
#include "engine/filters/operation.hpp"

namespace lorikeet::filters {

/// From a place in the output to one in the input. It must be smooth, as it is asked only on a grid.
using Lookup = std::function<Point(Point)>;

/// With cubic interpolation. There is one lookup, or one each for red, green and blue. What has no place in the input
/// is transparent if it `fades`, and otherwise repeats the edge.
AreaOp warp(Size input, Size output, const std::vector<Lookup>& lookups, bool fades);

/// The enlargement about the middle, from `least` to 8, at which a picture of that size is just filled from its input.
double zoom_to_fill(Size size, const Lookup& lookup, double least);

/// The place that `lookup` takes to `place`, by Newton's method.
Point inverse_at(const Lookup& lookup, Point place);

} // namespace lorikeet::filters
