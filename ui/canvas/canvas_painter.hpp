#pragma once

#include "ui/canvas/state/preview.hpp"

#include <QPainter>

namespace lorikeet::ui {

/// One painting of the canvas. Pictures are painted in device pixels, so that none is resampled twice.
class CanvasPainter {
public:
    CanvasPainter(QWidget& canvas, const Preview& preview);

    /// `divider` goes from 0 to 1.
    void paint_pictures(double divider);
    /// In full-size pixels.
    void paint_crop(const Rect& kept);
    void paint_line(const QLineF& line);
    enum class Line : std::uint8_t { strong, faint, dashed };
    void paint_outline(const QPolygonF& points, Line line);
    void paint_handle(QPointF point, const QColor& fill = Qt::white);
    /// Squares over the picture, to judge what is level by.
    void paint_grid();
    void paint_hint(const QString& text);

private:
    /// What needs no background.
    [[nodiscard]] QRect covered_by_result() const;
    void paint_layer(const Layer& layer, const QRect& clip, int pane_left);
    void paint_frame(const Frame& frame, const QRect& place);
    void paint_divider(double x, bool has_handle);
    void paint_tag(const QString& text, Qt::Alignment corner, const QRectF& within);
    void paint_heat_scale();

    const Preview& preview_;
    QRectF bounds_;
    double ratio_;
    QPainter painter_;
};

} // namespace lorikeet::ui
