#pragma once

#include "ui/canvas/canvas_painter.hpp"
#include "ui/masks/state/mask_editor.hpp"

namespace lorikeet::ui {

/// Works on the editor's chosen part, which is of its kind for as long as it is in use.
class MaskTool : public CanvasTool {
public:
    explicit MaskTool(MaskEditor& editor) : editor_(editor) {}

    [[nodiscard]] Description description() const final { return {.shows = Shows::result}; }
    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::CrossCursor;
    }
    void release(const ToolContext& /*context*/) override { editor_.end_gesture(); }

protected:
    using Line = CanvasPainter::Line;

    [[nodiscard]] const filters::Settings& settings() const { return editor_.part()->settings(); }

    MaskEditor& editor_;
};

/// For a kind that has nothing to do on the canvas, it only says how to go on.
std::shared_ptr<CanvasTool> make_mask_tool(std::string_view kind, MaskEditor& editor);

std::shared_ptr<CanvasTool> make_linear_tool(MaskEditor& editor);
std::shared_ptr<CanvasTool> make_radial_tool(MaskEditor& editor);
std::shared_ptr<CanvasTool> make_brush_tool(MaskEditor& editor);
std::shared_ptr<CanvasTool> make_object_tool(MaskEditor& editor);

} // namespace lorikeet::ui
