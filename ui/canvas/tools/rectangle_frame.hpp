#pragma once

#include "engine/core/image/geometry.hpp"
#include "engine/filters/param.hpp"

#include <QPointF>

namespace lorikeet::ui {

/// The rectangle that a step keeps, and what dragging does to it. All lengths are pixels of the step's input.
class RectangleFrame {
public:
    /// `reach` is how near an edge must be to be taken hold of.
    RectangleFrame(const filters::Settings& settings, Size picture, double reach);

    [[nodiscard]] const Rect& kept() const { return kept_; }
    [[nodiscard]] Qt::CursorShape cursor_at(QPointF point) const;

    /// Of an edge or a corner, of the inside, or of nothing, which starts a new rectangle.
    void take_hold(QPointF point);
    /// It stays inside the picture, and keeps the step's aspect ratio if it has one.
    [[nodiscard]] Rect dragged_to(QPointF point) const;

private:
    [[nodiscard]] Qt::Edges edges_at(QPointF point) const;
    [[nodiscard]] bool moves_at(QPointF point) const;

    Size picture_;
    Rect kept_;
    double reach_;
    /// 0 if it is free.
    double aspect_ = 0;
    QPointF held_at_;
};

} // namespace lorikeet::ui
