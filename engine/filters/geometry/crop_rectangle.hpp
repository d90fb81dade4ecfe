#pragma once

#include "engine/core/image/geometry.hpp"
#include "engine/filters/param.hpp"

namespace lorikeet::filters {

/// What a `crop` step with these settings keeps. Throws an Error if its corner is outside the input.
Rect crop_rectangle(const Settings& settings, Size input);

} // namespace lorikeet::filters
