#pragma once

#include "engine/filters/filter.hpp"

namespace lorikeet::filters {

/// The settings `corner` and `margin`.
Param corner_param();
Param margin_param();

/// Lays a picture over the step's input, enlarged by `scale`, as those two and the setting `opacity` say.
PixelOp lay_over(const Context& step, const io::Picture& picture, double scale);

} // namespace lorikeet::filters
