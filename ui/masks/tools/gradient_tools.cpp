#include "ui/masks/tools/mask_tools.hpp"

#include <numbers>

namespace lorikeet::ui {
namespace {

Point square_to(Point p) {
    return {-p.y, p.x};
}

/// A shape with handles. A drag anywhere else draws it anew.
class ShapeTool : public MaskTool {
public:
    using MaskTool::MaskTool;

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& context, QPointF point) const final {
        return handle_at(context, point) ? Qt::SizeAllCursor : Qt::CrossCursor;
    }

    void paint(const ToolContext& context, CanvasPainter& painter) const final {
        paint_shape(context, painter);
        for (const Point& handle : handles(context, settings())) {
            painter.paint_handle(context.place_of_sides(handle));
        }
    }

    bool press(const ToolContext& context, QPointF point) final {
        editor_.end_gesture();
        held_ = handle_at(context, point);
        before_ = settings();
        start_ = point;
        has_moved_ = false;
        return true;
    }

    void drag_to(const ToolContext& context, QPointF point) final {
        has_moved_ = has_moved_ || held_ || !context.is_near(point, start_);
        if (has_moved_) {
            editor_.set(held_ ? dragged(context, *held_, before_, point) : drawn(context, start_, point));
        }
    }

private:
    /// In sides. The first is in the middle, and moves all of it.
    [[nodiscard]] virtual std::vector<Point> handles(const ToolContext& context,
                                                     const filters::Settings& shape) const = 0;
    virtual void paint_shape(const ToolContext& context, CanvasPainter& painter) const = 0;
    [[nodiscard]] virtual StepStack::Changes dragged(const ToolContext& context, std::size_t handle,
                                                     const filters::Settings& before, QPointF to) const = 0;
    [[nodiscard]] virtual StepStack::Changes drawn(const ToolContext& context, QPointF from, QPointF to) const = 0;

    [[nodiscard]] std::optional<std::size_t> handle_at(const ToolContext& context, QPointF point) const {
        const std::vector<Point> all = handles(context, settings());
        for (std::size_t i = all.size(); i-- > 0;) {
            if (context.is_near(context.place_of_sides(all[i]), point)) {
                return i;
            }
        }
        return std::nullopt;
    }

    std::optional<std::size_t> held_;
    filters::Settings before_;
    QPointF start_;
    bool has_moved_ = false;
};

class LinearTool final : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

private:
    [[nodiscard]] std::vector<Point> handles(const ToolContext& context,
                                             const filters::Settings& shape) const override {
        const Point first = context.placement.in_sides({shape.number("x1"), shape.number("y1")});
        const Point second = context.placement.in_sides({shape.number("x2"), shape.number("y2")});
        return {(first + second) * 0.5, first, second};
    }

    void paint_shape(const ToolContext& context, CanvasPainter& painter) const override {
        const std::vector<Point> points = handles(context, settings());
        const Point along = square_to(points[2] - points[1]) * (1.5 / (points[2] - points[1]).length());
        for (const auto& [point, line] :
             {std::pair(points[1], Line::strong), {points[0], Line::faint}, {points[2], Line::dashed}}) {
            painter.paint_outline({context.place_of_sides(point - along), context.place_of_sides(point + along)}, line);
        }
        painter.paint_hint(QObject::tr("Drag from where the change is full to where it ends, or move a handle."));
    }

    [[nodiscard]] StepStack::Changes dragged(const ToolContext& context, std::size_t handle,
                                             const filters::Settings& before, QPointF to) const override {
        const std::vector<Point> points = handles(context, before);
        const QPointF shift = to - context.place_of_sides(points[handle]);
        return drawn(context, context.place_of_sides(points[1]) + (handle != 2 ? shift : QPointF()),
                     context.place_of_sides(points[2]) + (handle != 1 ? shift : QPointF()));
    }

    [[nodiscard]] StepStack::Changes drawn(const ToolContext& context, QPointF from, QPointF to) const override {
        const Point first = context.fraction_at(from);
        const Point second = context.fraction_at(to);
        return first == second
                   ? StepStack::Changes()
                   : StepStack::Changes{{"x1", first.x}, {"y1", first.y}, {"x2", second.x}, {"y2", second.y}};
    }
};

class RadialTool final : public ShapeTool {
public:
    using ShapeTool::ShapeTool;

private:
    [[nodiscard]] std::vector<Point> handles(const ToolContext& context,
                                             const filters::Settings& shape) const override {
        const Point middle = context.placement.in_sides({shape.number("x"), shape.number("y")});
        const double angle = shape.number("degrees") * std::numbers::pi / 180;
        const Point across = Point{std::cos(angle), std::sin(angle)} * shape.number("radius");
        const Point down = square_to(across) * (1 / shape.number("aspect"));
        return {middle, middle + across, middle + down, middle - across, middle - down};
    }

    void paint_shape(const ToolContext& context, CanvasPainter& painter) const override {
        const std::vector<Point> points = handles(context, settings());
        for (const auto& [share, line] :
             {std::pair(1.0, Line::dashed), {1 - settings().number("softness"), Line::strong}}) {
            painter.paint_outline(
                context.ellipse(points[0], (points[1] - points[0]) * share, (points[2] - points[0]) * share), line);
        }
        painter.paint_hint(QObject::tr("Drag from the middle outwards. The handles move, stretch and turn it."));
    }

    [[nodiscard]] StepStack::Changes dragged(const ToolContext& context, std::size_t handle,
                                             const filters::Settings& before, QPointF to) const override {
        if (handle == 0) {
            return {{"x", context.fraction_at(to).x}, {"y", context.fraction_at(to).y}};
        }
        // Each handle sets its own radius, and turns the ellipse to itself.
        const Point arm = context.sides_at(to) - handles(context, before).front();
        const bool is_across = handle % 2 == 1;
        const double across = is_across ? radius_of(arm) : before.number("radius");
        const double down = is_across ? before.number("radius") / before.number("aspect") : radius_of(arm);
        const double degrees = std::atan2(arm.y, arm.x) * 180 / std::numbers::pi - 90 * double(handle - 1);
        return {{"radius", across},
                {"aspect", rounded(std::clamp(across / down, 0.02, 50.0))},
                {"degrees", std::round(10 * std::remainder(degrees, 360)) / 10 + 0.0}};
    }

    [[nodiscard]] StepStack::Changes drawn(const ToolContext& context, QPointF from, QPointF to) const override {
        return {{"x", context.fraction_at(from).x},
                {"y", context.fraction_at(from).y},
                {"radius", radius_of(context.sides_at(to) - context.sides_at(from))},
                {"aspect", 1.0},
                {"degrees", 0.0}};
    }

    static double radius_of(Point arm) { return rounded(std::clamp(arm.length(), 0.001, 4.0)); }
};

} // namespace

std::shared_ptr<CanvasTool> make_linear_tool(MaskEditor& editor) {
    return std::make_shared<LinearTool>(editor);
}

std::shared_ptr<CanvasTool> make_radial_tool(MaskEditor& editor) {
    return std::make_shared<RadialTool>(editor);
}

} // namespace lorikeet::ui
