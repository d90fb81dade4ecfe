#include "ui/canvas/tools/canvas_tool.hpp"

#include "ui/canvas/canvas_painter.hpp"
#include "ui/canvas/tools/heal_tool.hpp"
#include "ui/canvas/tools/perspective_tool.hpp"
#include "ui/canvas/tools/pickers.hpp"
#include "ui/canvas/tools/rectangle_frame.hpp"

#include <numbers>

namespace lorikeet::ui {
namespace {

const recipe::Step& step_of(const ToolContext& context) {
    return context.steps.recipe().at(context.steps.index_of(context.step).value_or(SIZE_MAX));
}

class RectangleTool final : public CanvasTool {
public:
    [[nodiscard]] Description description() const override {
        return {.symbol = "crop", .label = QObject::tr("Draw on the Photo"), .frames_picture = true};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& context, QPointF point) const override {
        return frame_of(context).cursor_at(point);
    }

    void paint(const ToolContext& context, CanvasPainter& painter) const override {
        painter.paint_crop(frame_of(context).kept());
    }

    bool press(const ToolContext& context, QPointF point) override {
        context.steps.end_gesture();
        held_.emplace(frame_of(context)).take_hold(point);
        return true;
    }

    void drag_to(const ToolContext& context, QPointF point) override {
        if (held_) {
            const Rect kept = held_->dragged_to(point);
            context.steps.set(context.step, {{"x", double(kept.x)},
                                             {"y", double(kept.y)},
                                             {"width", double(kept.width)},
                                             {"height", double(kept.height)}});
        }
    }

private:
    static RectangleFrame frame_of(const ToolContext& context) {
        return {step_of(context).settings(), context.preview.viewport().picture(), context.reach};
    }

    /// As it was when the drag began.
    std::optional<RectangleFrame> held_;
};

/// Turns the picture so that a line that is drawn becomes level or upright, whichever is nearer.
class StraightenTool final : public CanvasTool {
public:
    StraightenTool(std::string turn, std::string trim) : turn_(std::move(turn)), trim_(std::move(trim)) {}

    [[nodiscard]] Description description() const override {
        return {.symbol = "straighten", .label = QObject::tr("Straighten by a Line"), .shows = Shows::step};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::CrossCursor;
    }

    void paint(const ToolContext& /*context*/, CanvasPainter& painter) const override {
        painter.paint_grid();
        painter.paint_line(line_);
        painter.paint_hint(QObject::tr("Draw along something level or upright. Press Enter when it is right."));
    }

    bool press(const ToolContext& /*context*/, QPointF point) override {
        line_ = {point, point};
        return true;
    }

    void drag_to(const ToolContext& /*context*/, QPointF point) override { line_.setP2(point); }

    void release(const ToolContext& context) override {
        if (const QLineF line = std::exchange(line_, {}); line.length() > 2 * context.reach) {
            // The line was drawn on the picture as it is turned now. Qt's angles go anticlockwise.
            const double degrees = step_of(context).settings().number(turn_) + std::remainder(line.angle(), 90);
            context.steps.end_gesture();
            context.steps.set(context.step,
                              {{turn_, std::round(100 * std::remainder(degrees, 360)) / 100}, {trim_, true}});
        }
    }

private:
    std::string turn_;
    std::string trim_;
    QLineF line_;
};

} // namespace

double rounded(double fraction) {
    return std::round(fraction * 1e5) / 1e5 + 0.0;
}

QPointF ToolContext::place_of(Point fraction) const {
    return place_of_sides(placement.in_sides(fraction));
}

Point ToolContext::fraction_at(QPointF point) const {
    const auto [x, y] = placement.in_fractions(sides_at(point));
    return {rounded(std::clamp(x, filters::least_place, filters::most_place)),
            rounded(std::clamp(y, filters::least_place, filters::most_place))};
}

QPointF ToolContext::place_of_sides(Point sides) const {
    const auto [x, y] = placement.place_of(sides);
    return {x, y};
}

Point ToolContext::sides_at(QPointF point) const {
    return placement.sides_at({point.x(), point.y()});
}

QPolygonF ToolContext::ellipse(Point middle, Point first, Point second) const {
    constexpr int corners = 96;
    QPolygonF outline;
    for (int i = 0; i <= corners; ++i) {
        const double angle = 2 * std::numbers::pi * i / corners;
        outline << place_of_sides(middle + first * std::cos(angle) + second * std::sin(angle));
    }
    return outline;
}

std::shared_ptr<CanvasTool> make_canvas_tool(const filters::Filter& filter) {
    using enum filters::Role;
    if (filter.param_with(rectangle) != nullptr) {
        return std::make_shared<RectangleTool>();
    }
    if (const filters::Param* const list = filter.param_with(spots)) {
        return make_heal_tool(list->name, filter.param_with(spot_sources)->name);
    }
    if (const filters::Param* const band = filter.param_with(hue_band)) {
        return make_hue_picker(band->name);
    }
    if (const filters::Param* const kelvins = filter.param_with(temperature)) {
        return make_white_picker(kelvins->name, filter.param_with(tint)->name);
    }
    if (const filters::Param* const kelvins = filter.param_with(camera_temperature)) {
        return make_camera_white_picker(kelvins->name, filter.param_with(tint)->name);
    }
    if (const filters::Param* const up = filter.param_with(tilt_up)) {
        return make_perspective_tool({up->name, filter.param_with(tilt_across)->name, filter.param_with(turn)->name});
    }
    if (const filters::Param* const degrees = filter.param_with(turn)) {
        return std::make_shared<StraightenTool>(degrees->name, filter.param_with(trims_corners)->name);
    }
    return nullptr;
}

} // namespace lorikeet::ui
