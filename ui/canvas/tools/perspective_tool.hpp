#pragma once

#include "ui/canvas/tools/canvas_tool.hpp"

namespace lorikeet::ui {

/// For the three angles of a filters::Viewpoint, by their names.
std::shared_ptr<CanvasTool> make_perspective_tool(std::array<std::string, 3> angles);

} // namespace lorikeet::ui
