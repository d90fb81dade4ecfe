#include "ui/masks/tools/mask_tools.hpp"

namespace lorikeet::ui {
namespace {

double in_two_digits(double number) {
    const double unit = std::pow(10, std::floor(std::log10(number)) - 1);
    return std::round(number / unit) * unit;
}

class BrushTool final : public MaskTool {
public:
    using MaskTool::MaskTool;

    void paint(const ToolContext& context, CanvasPainter& painter) const override {
        painter.paint_hint(QObject::tr("Paint on the photo. Hold Alt or Ctrl to erase. [ and ] set the size."));
        if (cursor_) {
            const filters::Brush brush = brush_for(context);
            const Point middle = context.sides_at(*cursor_);
            painter.paint_outline(context.circle(middle, brush.radius), brush.erases ? Line::dashed : Line::strong);
            painter.paint_outline(context.circle(middle, brush.radius * (1 - brush.softness)), Line::faint);
        }
    }

    bool press(const ToolContext& context, QPointF point) override {
        editor_.end_gesture();
        brush_ = brush_for(context);
        dabs_.clear();
        index_ = editor_.part()->strokes.size();
        drag_to(context, point);
        return true;
    }

    void drag_to(const ToolContext& context, QPointF point) override {
        cursor_ = point;
        // The last point follows the cursor until it is far enough from the one before to be worth keeping.
        const double spacing = std::max(brush_.radius / 4, context.placement.pixel());
        if (dabs_.size() >= 2 &&
            context.placement.in_sides(dabs_.end()[-1].place - dabs_.end()[-2].place).length() < spacing) {
            dabs_.pop_back();
        }
        dabs_.push_back({context.fraction_at(point), std::round(100 * context.pressure) / 100});
        editor_.change_part(QObject::tr("Brush Stroke"), [this](recipe::MaskPart& part) {
            part.strokes.erase(part.strokes.begin() + std::ptrdiff_t(std::min(index_, part.strokes.size())),
                               part.strokes.end());
            part.strokes.emplace_back(brush_, dabs_);
        });
    }

    void hover(const ToolContext& /*context*/, std::optional<QPointF> point) override { cursor_ = point; }

    void scale_tip(const ToolContext& /*context*/, double factor) override {
        const filters::Param radius = editor_.brush().param("radius");
        editor_.set_brush("radius",
                          rounded(std::clamp(in_two_digits(editor_.brush().settings().number("radius") * factor),
                                             radius.min, radius.max)));
    }

private:
    [[nodiscard]] filters::Brush brush_for(const ToolContext& context) const {
        const filters::Settings& brush = editor_.brush().settings();
        return {brush.number("radius"), brush.number("softness"), brush.number("flow"),
                brush.flag("erase") != context.takes_away};
    }

    std::optional<QPointF> cursor_;
    /// The stroke under way, and its place among the part's.
    filters::Brush brush_;
    std::vector<filters::Dab> dabs_;
    std::size_t index_ = 0;
};

} // namespace

std::shared_ptr<CanvasTool> make_brush_tool(MaskEditor& editor) {
    return std::make_shared<BrushTool>(editor);
}

} // namespace lorikeet::ui
