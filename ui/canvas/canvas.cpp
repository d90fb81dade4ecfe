#include "ui/canvas/canvas.hpp"

#include <QPainter>

namespace lorikeet::ui {
namespace {

QBrush checkerboard() {
    constexpr int square = 8;
    QImage pattern(2 * square, 2 * square, QImage::Format_RGB32);
    pattern.fill(QColor(153, 153, 153));
    QPainter painter(&pattern);
    painter.fillRect(0, 0, square, square, QColor(102, 102, 102));
    painter.fillRect(square, square, square, square, QColor(102, 102, 102));
    painter.end();
    return {pattern};
}

} // namespace

Canvas::Canvas(QWidget* parent) : QWidget(parent) {
    setAccessibleName(tr("Photo"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(200, 150);
}

void Canvas::set_image(const QImage& image) {
    image_ = image;
    update();
}

QSize Canvas::viewport() const {
    constexpr int border = 12;
    return size().shrunkBy({border, border, border, border}) * devicePixelRatio();
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(32, 32, 32));
    if (image_.isNull()) {
        return;
    }
    // Only while the window shrinks is the picture larger than the room for it.
    const QSize shown = image_.size().boundedTo(image_.size().scaled(viewport(), Qt::KeepAspectRatio));
    const QSize spare = size() * devicePixelRatio() - shown;
    const QRect place(QPoint(spare.width() / 2, spare.height() / 2), shown);
    painter.scale(1 / devicePixelRatio(), 1 / devicePixelRatio());
    if (image_.hasAlphaChannel()) {
        painter.fillRect(place, checkerboard());
    }
    painter.drawImage(place, image_);
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    Q_EMIT viewport_changed({viewport().width(), viewport().height()});
}

} // namespace lorikeet::ui
