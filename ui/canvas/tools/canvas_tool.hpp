#pragma once

#include "engine/filters/filter.hpp"

#include <QLineF>
#include <QPolygonF>
#include <QString>

#include <memory>

namespace lorikeet::ui {

class CanvasPainter;
class Preview;
class StepStack;

/// What a tool works with. Points and lengths are in pixels of the picture that the canvas shows, at full size.
struct ToolContext {
    StepStack& steps;
    Preview& preview;
    /// The step that the tool is for; empty if it is for a mask.
    std::string step;
    /// How near the cursor must be to a line to take hold of it.
    double reach = 0;
    filters::Placement placement;
    /// Whether Alt or Ctrl is held, or a pen is used upside down.
    bool takes_away = false;
    /// Of a pen, from 0 to 1.
    double pressure = 1;

    // Between the picture and fractions of the original. Those are rounded, so that they are short when they are
    // stored.
    [[nodiscard]] QPointF place_of(Point fraction) const;
    [[nodiscard]] Point fraction_at(QPointF point) const;
    /// The same with sides; see filters::Placement.
    [[nodiscard]] QPointF place_of_sides(Point sides) const;
    [[nodiscard]] Point sides_at(QPointF point) const;

    [[nodiscard]] bool is_near(QPointF a, QPointF b) const { return QLineF(a, b).length() <= reach; }
    /// An ellipse in the picture, from its middle and its two radii in sides.
    [[nodiscard]] QPolygonF ellipse(Point middle, Point first, Point second) const;
    [[nodiscard]] QPolygonF circle(Point middle, double radius) const {
        return ellipse(middle, {radius, 0}, {0, radius});
    }
};

/// To five places, which is a tenth of a pixel.
double rounded(double fraction);

/// What the mouse does on the canvas for one step or one mask.
class CanvasTool {
public:
    /// The picture before the step, after it, or after all the steps.
    enum class Shows : std::uint8_t { input, step, result };

    struct Description {
        /// For its button.
        QString symbol;
        QString label;
        Shows shows = Shows::input;
        /// Whether it starts as soon as its step is added, with the whole picture in view.
        bool frames_picture = false;
    };

    CanvasTool() = default;
    CanvasTool(const CanvasTool&) = delete;
    CanvasTool& operator=(const CanvasTool&) = delete;
    virtual ~CanvasTool() = default;

    [[nodiscard]] virtual Description description() const = 0;
    [[nodiscard]] virtual Qt::CursorShape cursor_at(const ToolContext& context, QPointF point) const = 0;
    virtual void paint(const ToolContext& context, CanvasPainter& painter) const = 0;
    /// Returns whether it takes the drag that follows.
    virtual bool press(const ToolContext& context, QPointF point) = 0;
    virtual void drag_to(const ToolContext& /*context*/, QPointF /*point*/) {}
    virtual void release(const ToolContext& /*context*/) {}
    /// While no button is down. Nothing once the cursor has left.
    virtual void hover(const ToolContext& /*context*/, std::optional<QPointF> /*point*/) {}
    /// The [ and ] keys.
    virtual void scale_tip(const ToolContext& /*context*/, double /*factor*/) {}
    /// The Delete key.
    virtual void remove_chosen(const ToolContext& /*context*/) {}
};

/// By the roles of the filter's settings. Null if none has a tool.
std::shared_ptr<CanvasTool> make_canvas_tool(const filters::Filter& filter);

} // namespace lorikeet::ui
