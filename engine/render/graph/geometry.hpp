#pragma once

#include "engine/recipe/step.hpp"

namespace lorikeet::render {

// What steps do to a picture's shape, at full size. None of it needs pixels.

/// These two throw an Error if a step does not fit its input, or would exceed the pixel limit.
Size output_size(const recipe::Step& step, Size input);
Size output_size(const recipe::Recipe& recipe, Size input);

PointMap point_map(const recipe::Step& step, Size input);
/// Where an original of that size lies in the result.
filters::Placement placement_after(const recipe::Recipe& recipe, Size original);

} // namespace lorikeet::render
