#include "ui/canvas/canvas_painter.hpp"

#include "engine/bench/heat_map.hpp"

#include <QPainterPath>
#include <QStyle>
#include <QWidget>

namespace lorikeet::ui {
namespace {

constexpr QColor surround(24, 24, 24);
constexpr QColor shade(0, 0, 0, 165);

QBrush checkerboard(int side) {
    QImage tile(2 * side, 2 * side, QImage::Format_RGB32);
    tile.fill(QColor(150, 150, 150));
    QPainter painter(&tile);
    painter.fillRect(0, 0, side, side, QColor(110, 110, 110));
    painter.fillRect(side, side, side, side, QColor(110, 110, 110));
    return {tile};
}

/// `whole` is where all of its picture lies.
QRectF place_of(const Frame& frame, const QRect& whole) {
    const double across = double(whole.width()) / frame.scaled.width;
    const double down = double(whole.height()) / frame.scaled.height;
    return {whole.x() + frame.region.x * across, whole.y() + frame.region.y * down, frame.region.width * across,
            frame.region.height * down};
}

} // namespace

CanvasPainter::CanvasPainter(QWidget& canvas, const Preview& preview)
    : preview_(preview), bounds_(canvas.rect()), ratio_(canvas.devicePixelRatio()), painter_(&canvas) {}

void CanvasPainter::paint_pictures(double divider) {
    for (const QRect& part : QRegion(bounds_.toRect()).subtracted(covered_by_result())) {
        painter_.fillRect(part, surround);
    }
    const QRect pane({}, preview_.viewport().pane());
    if (preview_.is_peeking() && !preview_.other().frame().image.isNull() &&
        preview_.comparison() != Comparison::side_by_side) {
        paint_layer(preview_.other(), pane, 0);
        paint_tag(preview_.other_label(), Qt::AlignLeft | Qt::AlignTop, bounds_);
    } else if (preview_.comparison() == Comparison::off) {
        paint_layer(preview_.result(), pane, 0);
    } else {
        const bool is_split = preview_.comparison() == Comparison::split;
        const int cut = is_split ? round_to_int(divider * pane.width()) : pane.width();
        paint_layer(preview_.other(), {0, 0, cut, pane.height()}, 0);
        paint_layer(preview_.result(), {cut, 0, pane.width(), pane.height()}, is_split ? 0 : cut);
        paint_divider(cut / ratio_, is_split);
        paint_tag(preview_.other_label(), Qt::AlignRight | Qt::AlignTop, {0, 0, cut / ratio_, bounds_.height()});
        paint_tag(preview_.result_label(), Qt::AlignLeft | Qt::AlignTop, bounds_.translated(cut / ratio_, 0));
    }
    if (preview_.check() == Check::heat_map) {
        paint_heat_scale();
    }
}

QRect CanvasPainter::covered_by_result() const {
    const Frame& frame = preview_.result().frame();
    if (frame.image.isNull() || preview_.is_peeking() || preview_.comparison() != Comparison::off) {
        return {};
    }
    const QRectF place = place_of(frame, Layer::place_of(frame.full_size, preview_.viewport()));
    return QRectF(place.topLeft() / ratio_, place.size() / ratio_).toRect().adjusted(1, 1, -1, -1);
}

void CanvasPainter::paint_hint(const QString& text) {
    paint_tag(text, Qt::AlignHCenter | Qt::AlignBottom, bounds_);
}

void CanvasPainter::paint_layer(const Layer& layer, const QRect& clip, int pane_left) {
    const Frame& frame = layer.frame();
    if (frame.image.isNull()) {
        return;
    }
    const QRect place = Layer::place_of(frame.full_size, preview_.viewport()).translated(pane_left, 0);
    painter_.save();
    painter_.scale(1 / ratio_, 1 / ratio_);
    painter_.setClipRect(clip.intersected(place));
    if (frame.image.hasAlphaChannel()) {
        painter_.fillRect(clip, checkerboard(round_to_int(8 * ratio_)));
    } else if (layer.is_busy() && !frame.is_whole() && !layer.backdrop().image.isNull()) {
        paint_frame(layer.backdrop(), place);
    }
    paint_frame(frame, place);
    painter_.restore();
}

void CanvasPainter::paint_frame(const Frame& frame, const QRect& place) {
    painter_.drawImage(place_of(frame, place), frame.image);
}

void CanvasPainter::paint_divider(double x, bool has_handle) {
    painter_.fillRect(QRectF(x - 1, 0, 2, bounds_.height()), has_handle ? QColor(Qt::white) : surround);
    if (has_handle) {
        const QPointF middle(x, bounds_.center().y());
        painter_.setRenderHint(QPainter::Antialiasing);
        painter_.setPen(QPen(Qt::white, 1.5));
        painter_.setBrush(surround);
        painter_.drawEllipse(middle, 13, 13);
        for (const double side : {-1.0, 1.0}) {
            painter_.drawPolyline(QPolygonF(
                {middle + QPointF(3 * side, -4), middle + QPointF(7 * side, 0), middle + QPointF(3 * side, 4)}));
        }
    }
}

void CanvasPainter::paint_tag(const QString& text, Qt::Alignment corner, const QRectF& within) {
    constexpr int flags = int(Qt::AlignCenter) | Qt::TextWordWrap;
    const QRect room = within.toRect().adjusted(10, 10, -10, -10);
    const QSize size =
        painter_.fontMetrics().boundingRect(bounds_.toRect().adjusted(20, 0, -20, 0), flags, text).size();
    const QRect tag = QStyle::alignedRect(Qt::LeftToRight, corner, size + QSize(18, 8), room);
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(Qt::NoPen);
    painter_.setBrush(shade);
    painter_.drawRoundedRect(tag, 5, 5);
    painter_.setPen(Qt::white);
    painter_.drawText(tag.adjusted(8, 0, -8, 0), flags, text);
}

void CanvasPainter::paint_heat_scale() {
    paint_tag(QObject::tr("Where CPU and %1 differ, in levels of 255").arg(preview_.checked().gpu_name),
              Qt::AlignLeft | Qt::AlignTop, bounds_);
    if (preview_.checked().are_identical) {
        paint_tag(QObject::tr("The two results are identical."), Qt::AlignCenter, bounds_);
    }
    const std::array names{QObject::tr("equal"), QObject::tr("up to 1 level"), QObject::tr("up to 2"),
                           QObject::tr("more")};
    const int line = painter_.fontMetrics().height() + 10;
    for (int i = 0; i < std::ssize(names); ++i) {
        const auto [red, green, blue] = bench::heat_scale.at(i).color;
        const QRectF within = bounds_.translated(line, line * (i + 1.2));
        paint_tag(names.at(i), Qt::AlignLeft | Qt::AlignTop, within);
        painter_.setBrush(QColor(red, green, blue));
        painter_.drawRoundedRect(QRectF(12, within.top() + 13, line - 8, line - 8), 3, 3);
    }
}

void CanvasPainter::paint_line(const QLineF& line) {
    if (!line.isNull()) {
        paint_outline({line.p1(), line.p2()}, Line::strong);
    }
}

void CanvasPainter::paint_outline(const QPolygonF& points, Line line) {
    QPolygonF shown;
    for (const QPointF& point : points) {
        shown << preview_.viewport().to_pane(point) / ratio_;
    }
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setOpacity(line == Line::faint ? 0.55 : 1);
    // A line and its shadow show on any ground, and Qt draws lines of one pixel many times faster than wider ones.
    painter_.setPen(QPen(Qt::black, 1));
    painter_.drawPolyline(shown.translated(1, 1));
    painter_.setPen(QPen(Qt::white, 1, line == Line::dashed ? Qt::DashLine : Qt::SolidLine));
    painter_.drawPolyline(shown);
    painter_.setOpacity(1);
}

void CanvasPainter::paint_handle(QPointF point, const QColor& fill) {
    painter_.setRenderHint(QPainter::Antialiasing);
    painter_.setPen(QPen(shade, 1.5));
    painter_.setBrush(fill);
    painter_.drawEllipse(preview_.viewport().to_pane(point) / ratio_, 5.5, 5.5);
}

void CanvasPainter::paint_grid() {
    constexpr int square = 48;
    const QRect place = preview_.viewport().place();
    const QRect seen = QRectF(place.topLeft() / ratio_, place.size() / ratio_).intersected(bounds_).toRect();
    const QColor faint(255, 255, 255, 70);
    for (int x = seen.left() + seen.width() / 2 % square; x < seen.right(); x += square) {
        painter_.fillRect(x, seen.top(), 1, seen.height(), faint);
    }
    for (int y = seen.top() + seen.height() / 2 % square; y < seen.bottom(); y += square) {
        painter_.fillRect(seen.left(), y, seen.width(), 1, faint);
    }
}

void CanvasPainter::paint_crop(const Rect& kept) {
    const Viewport& view = preview_.viewport();
    const QRectF frame(view.to_pane(QPoint(kept.x, kept.y)) / ratio_,
                       view.to_pane(QPoint(kept.right(), kept.bottom())) / ratio_);
    QPainterPath outside;
    outside.addRect(bounds_);
    outside.addRect(frame);
    painter_.fillPath(outside, shade);
    painter_.setBrush(Qt::NoBrush);
    painter_.setPen(QColor(255, 255, 255, 110));
    for (const double third : {1.0 / 3, 2.0 / 3}) {
        const QPointF at = frame.topLeft() + QPointF(frame.width(), frame.height()) * third;
        painter_.drawLine(QLineF(at.x(), frame.top(), at.x(), frame.bottom()));
        painter_.drawLine(QLineF(frame.left(), at.y(), frame.right(), at.y()));
    }
    painter_.setPen(Qt::white);
    painter_.drawRect(frame);
    for (const double x : {frame.left(), frame.center().x(), frame.right()}) {
        for (const double y : {frame.top(), frame.center().y(), frame.bottom()}) {
            if (QPointF(x, y) != frame.center()) {
                painter_.fillRect(QRectF(x - 4, y - 4, 8, 8), Qt::white);
            }
        }
    }
    paint_tag(QObject::tr("%1 × %2. Press Enter when it is right.").arg(kept.width).arg(kept.height),
              Qt::AlignHCenter | Qt::AlignBottom, bounds_);
}

} // namespace lorikeet::ui
