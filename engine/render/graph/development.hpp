#pragma once

#include "engine/render/graph/compile.hpp"
#include "engine/render/graph/stretch.hpp"

namespace lorikeet::render {

/// From a source that has a sensor to the photo that `step` makes of it. Nothing if statistics are missing. The step
/// must outlive the result.
std::optional<Stretch> developed(const NodePtr& source, const recipe::Step& step, int index, const Measure& measure);

} // namespace lorikeet::render
