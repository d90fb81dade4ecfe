#include "ui/canvas/tools/rectangle_frame.hpp"

#include "engine/core/error.hpp"
#include "engine/filters/geometry/crop_rectangle.hpp"

#include <QRectF>

namespace lorikeet::ui {
namespace {

/// One axis of a rectangle that is being drawn from a fixed end.
struct Span {
    int anchor = 0;
    int direction = 1;
    double length = 1;
    /// The longest that fits the picture.
    int room = 1;

    [[nodiscard]] int pixels() const { return std::clamp(round_to_int(length), 1, room); }
    [[nodiscard]] int start() const { return direction > 0 ? anchor : anchor - pixels(); }
};

Span span_between(int anchor, double moving_end, int limit) {
    const bool forwards = anchor == 0 || (moving_end >= anchor && anchor < limit);
    const int room = forwards ? limit - anchor : anchor;
    return {anchor, forwards ? 1 : -1,
            std::clamp<double>(forwards ? moving_end - anchor : anchor - moving_end, 1, room), room};
}

} // namespace

RectangleFrame::RectangleFrame(const filters::Settings& settings, Size picture, double reach)
    : picture_(picture), kept_(Rect::of(picture)), reach_(reach), aspect_(settings.number("aspect")) {
    try {
        kept_ = filters::crop_rectangle(settings, picture);
    } catch (const Error&) {
        return; // It was set for a larger photo, and a new one can be drawn.
    }
    if (aspect_ > 0 && settings.flag("follow-orientation") && (aspect_ < 1) != (kept_.width < kept_.height)) {
        aspect_ = 1 / aspect_;
    }
}

Qt::Edges RectangleFrame::edges_at(QPointF point) const {
    Qt::Edges edges;
    if (QRectF(kept_.x, kept_.y, kept_.width, kept_.height)
            .adjusted(-reach_, -reach_, reach_, reach_)
            .contains(point)) {
        const bool is_left = point.x() < kept_.x + kept_.width / 2.0;
        const bool is_top = point.y() < kept_.y + kept_.height / 2.0;
        edges.setFlag(is_left ? Qt::LeftEdge : Qt::RightEdge,
                      std::abs(point.x() - (is_left ? kept_.x : kept_.right())) <= reach_);
        edges.setFlag(is_top ? Qt::TopEdge : Qt::BottomEdge,
                      std::abs(point.y() - (is_top ? kept_.y : kept_.bottom())) <= reach_);
    }
    return edges;
}

bool RectangleFrame::moves_at(QPointF point) const {
    return !edges_at(point) && kept_ != Rect::of(picture_) &&
           QRectF(kept_.x, kept_.y, kept_.width, kept_.height).contains(point);
}

Qt::CursorShape RectangleFrame::cursor_at(QPointF point) const {
    const Qt::Edges edges = edges_at(point);
    const bool across = edges.testAnyFlags(Qt::LeftEdge | Qt::RightEdge);
    const bool down = edges.testAnyFlags(Qt::TopEdge | Qt::BottomEdge);
    if (across && down) {
        return edges.testFlag(Qt::LeftEdge) == edges.testFlag(Qt::TopEdge) ? Qt::SizeFDiagCursor : Qt::SizeBDiagCursor;
    }
    if (across || down) {
        return across ? Qt::SizeHorCursor : Qt::SizeVerCursor;
    }
    return moves_at(point) ? Qt::SizeAllCursor : Qt::CrossCursor;
}

void RectangleFrame::take_hold(QPointF point) {
    held_at_ = point;
}

Rect RectangleFrame::dragged_to(QPointF point) const {
    if (moves_at(held_at_)) {
        const QPoint by = (point - held_at_).toPoint();
        return {std::clamp(kept_.x + by.x(), 0, picture_.width - kept_.width),
                std::clamp(kept_.y + by.y(), 0, picture_.height - kept_.height), kept_.width, kept_.height};
    }
    const Qt::Edges edges = edges_at(held_at_);
    const auto along = [&](Qt::Edge low, Qt::Edge high, int first, int end, double held, double now, int limit) {
        if (!edges) {
            return span_between(std::clamp(round_to_int(held), 0, limit), now, limit);
        }
        return edges.testFlag(low) ? span_between(end, now, limit)
                                   : span_between(first, edges.testFlag(high) ? now : end, limit);
    };
    Span across = along(Qt::LeftEdge, Qt::RightEdge, kept_.x, kept_.right(), held_at_.x(), point.x(), picture_.width);
    Span down = along(Qt::TopEdge, Qt::BottomEdge, kept_.y, kept_.bottom(), held_at_.y(), point.y(), picture_.height);
    if (aspect_ > 0) {
        const bool height_leads = edges == Qt::TopEdge || edges == Qt::BottomEdge;
        across.length =
            std::min({height_leads ? down.length * aspect_ : across.length, double(across.room), down.room * aspect_});
        down.length = across.length / aspect_;
    }
    return {across.start(), down.start(), across.pixels(), down.pixels()};
}

} // namespace lorikeet::ui
