#pragma once

#include "engine/recipe/step.hpp"

namespace lorikeet::render {

// What steps do to a picture's shape, at full size. None of it needs pixels.

/// These two throw an Error if a step does not fit its input, or would exceed the pixel limit.
Size output_size(const recipe::Step& step, Size input);
Size output_size(const recipe::Recipe& recipe, Size input);

PointMap point_map(const recipe::Step& step, Size input);
/// Where the original lies in the result.
filters::Placement placement_after(const recipe::Recipe& recipe, const io::Picture& original);
/// The same for one step, whose input has that size and placement.
filters::Placement placement_after(const recipe::Step& step, Size input, const filters::Placement& before);

} // namespace lorikeet::render
