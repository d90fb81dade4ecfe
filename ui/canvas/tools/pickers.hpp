#pragma once

#include "ui/canvas/tools/canvas_tool.hpp"

/// Tools that set a step by the colour that is clicked.
namespace lorikeet::ui {

std::shared_ptr<CanvasTool> make_hue_picker(const std::string& hue);
std::shared_ptr<CanvasTool> make_white_picker(const std::string& temperature, const std::string& tint);
/// The same for RAW data, whose own samples it reads.
std::shared_ptr<CanvasTool> make_camera_white_picker(const std::string& temperature, const std::string& tint);

} // namespace lorikeet::ui
