#pragma once

#include "ui/canvas/tools/canvas_tool.hpp"

namespace lorikeet::ui {

/// For the two settings of filters::PatchLists, by their names.
std::shared_ptr<CanvasTool> make_heal_tool(std::string spots, std::string sources);

} // namespace lorikeet::ui
