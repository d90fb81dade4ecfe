#include "ui/canvas/canvas.hpp"

#include "ui/canvas/canvas_painter.hpp"
#include "ui/common/widgets.hpp"

#include <QMouseEvent>

namespace lorikeet::ui {
namespace {

/// How near the cursor must be to a line to take hold of it.
constexpr double reach = 9;

} // namespace

Canvas::Canvas(Document& document, Preview& preview) : document_(document), preview_(preview) {
    described(this, "canvas", tr("Photo"));
    setAccessibleDescription(tr("The arrow keys go to the next photo, or pan one that is enlarged. With Shift, they "
                                "move the divider between before and after."));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 140);
    waiting_for_frame_.setSingleShot(true);
    waiting_for_frame_.setTimerType(Qt::PreciseTimer);
    waiting_for_frame_.callOnTimeout(this, qOverload<>(&QWidget::update));
    connect(&preview, &Preview::changed, this, &Canvas::update_with_frame);
    connect(&preview.result(), &Layer::frame_changed, this, qOverload<>(&QWidget::update));
    connect(&preview.other(), &Layer::frame_changed, this, qOverload<>(&QWidget::update));
}

void Canvas::update_with_frame() {
    constexpr int most_wait_ms = 12;
    if (!preview_.result().is_busy()) {
        update();
    } else if (!waiting_for_frame_.isActive()) {
        waiting_for_frame_.start(most_wait_ms);
    }
}

QSize Canvas::device_size() const {
    return size() * devicePixelRatio();
}

void Canvas::fit() {
    preview_.change_view(&Viewport::fit);
}

void Canvas::zoom_to(double zoom) {
    preview_.change_view([=](Viewport& view) { view.zoom_about(zoom, QRectF({}, view.pane()).center()); });
}

void Canvas::scale_tip(double factor) {
    preview_.tool().tool->scale_tip(tool_context(), factor);
    update_with_frame();
}

void Canvas::zoom_about(double zoom, QPointF position) {
    preview_.change_view([&](Viewport& view) { view.zoom_about(zoom, in_pane(position)); });
}

QPointF Canvas::in_pane(QPointF position) const {
    const QPointF point = position * devicePixelRatio();
    const int width = preview_.viewport().pane().width();
    return preview_.comparison() == Comparison::side_by_side && point.x() >= width ? point - QPointF(width, 0) : point;
}

QPointF Canvas::position_of(QPointF point) const {
    const Viewport& view = preview_.viewport();
    const QPointF pane(preview_.comparison() == Comparison::side_by_side ? view.pane().width() : 0, 0);
    return (view.to_pane(point) + pane) / devicePixelRatio();
}

std::optional<QPoint> Canvas::pixel_at(QPointF position) const {
    const Viewport& view = preview_.viewport();
    const QPointF point = in_picture(position);
    const QPoint pixel(int(std::floor(point.x())), int(std::floor(point.y())));
    return QRect(0, 0, view.picture().width, view.picture().height).contains(pixel) ? std::optional(pixel)
                                                                                    : std::nullopt;
}

bool Canvas::is_on_divider(QPointF position) const {
    return preview_.comparison() == Comparison::split && std::abs(position.x() - divider_ * width()) <= reach;
}

QPointF Canvas::in_picture(QPointF position) const {
    return preview_.viewport().to_picture(in_pane(position));
}

ToolContext Canvas::tool_context() const {
    return {document_.steps(),
            preview_,
            preview_.tool().step,
            reach * devicePixelRatio() / preview_.viewport().zoom(),
            preview_.placement(),
            pen_erases_ || modifiers_.testAnyFlags(Qt::AltModifier | Qt::ControlModifier),
            pressure_};
}

Qt::CursorShape Canvas::cursor_at(QPointF position) const {
    if (const auto& tool = preview_.tool().tool) {
        return tool->cursor_at(tool_context(), in_picture(position));
    }
    if (is_on_divider(position)) {
        return Qt::SplitHCursor;
    }
    return preview_.viewport().fits() ? Qt::ArrowCursor : Qt::OpenHandCursor;
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        hover(std::nullopt);
    } else if (event->type() == QEvent::NativeGesture) {
        if (const auto& pinch = dynamic_cast<QNativeGestureEvent&>(*event);
            pinch.gestureType() == Qt::ZoomNativeGesture) {
            zoom_about(preview_.viewport().zoom() * (1 + pinch.value()), pinch.position());
        }
    } else if ((event->type() == QEvent::Resize || event->type() == QEvent::Paint) &&
               std::exchange(announced_size_, device_size()) != device_size()) {
        // A move to a screen of another scale has no event of its own.
        preview_.set_canvas_size(announced_size_);
    }
    return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* /*event*/) {
    waiting_for_frame_.stop();
    {
        CanvasPainter painter(*this, preview_);
        painter.paint_pictures(divider_);
        if (const auto& tool = preview_.tool().tool; tool && !preview_.is_peeking() && preview_.has_step_of_tool()) {
            tool->paint(tool_context(), painter);
        }
    }
    Q_EMIT painted();
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr double doubling = 3 * 120;
    const double before = preview_.viewport().zoom();
    const double after = before * std::exp2(event->angleDelta().y() / doubling);
    // It pauses at 100 %.
    zoom_about((before - 1) * (after - 1) < 0 ? 1 : after, event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> directions{
        {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}, {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}};
    const auto direction = directions.find(event->key());
    if (direction != directions.end() && event->modifiers().testFlag(Qt::ShiftModifier)) {
        divider_ = std::clamp(divider_ + direction->second.x() / 40, 0.0, 1.0);
        update();
    } else if (direction != directions.end() && !preview_.viewport().fits()) {
        preview_.change_view([&](Viewport& view) { view.pan(-direction->second * view.pane().height() / 8); });
    } else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        preview_.use_tool({});
    } else if (preview_.tool() && (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)) {
        preview_.tool().tool->remove_chosen(tool_context());
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    last_position_ = event->position();
    modifiers_ = event->modifiers();
    drag_ = Drag::pan;
    if (event->button() != Qt::LeftButton) {
        return;
    }
    // A copy, since a tool may end its own use.
    if (const std::shared_ptr<CanvasTool> tool = preview_.tool().tool;
        tool && tool->press(tool_context(), in_picture(last_position_))) {
        drag_ = Drag::tool;
        update_with_frame();
    } else if (is_on_divider(last_position_)) {
        drag_ = Drag::split;
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (drag_ != Drag::none) {
        drag_to(event->position());
        return;
    }
    modifiers_ = event->modifiers();
    setCursor(cursor_at(event->position()));
    hover(event->position());
}

void Canvas::hover(std::optional<QPointF> position) {
    if (const std::shared_ptr<CanvasTool> tool = preview_.tool().tool) {
        tool->hover(tool_context(), position ? std::optional(in_picture(*position)) : std::nullopt);
        update();
    }
    Q_EMIT hovered(position ? pixel_at(*position) : std::nullopt);
}

void Canvas::tabletEvent(QTabletEvent* event) {
    const bool is_down = event->type() != QEvent::TabletRelease && event->pressure() > 0;
    pressure_ = is_down ? event->pressure() : 1;
    pen_erases_ = is_down && event->pointerType() == QPointingDevice::PointerType::Eraser;
    event->ignore(); // Qt then sends it again as a mouse event.
}

void Canvas::drag_to(QPointF position) {
    if (drag_ == Drag::split) {
        divider_ = std::clamp(position.x() / width(), 0.0, 1.0);
        update();
    } else if (drag_ == Drag::tool) {
        if (const auto& tool = preview_.tool().tool) {
            tool->drag_to(tool_context(), in_picture(position));
            update_with_frame();
        }
    } else {
        // Whole pixels only, and the rest is kept for the next move.
        const QPoint moved = ((position - last_position_) * devicePixelRatio()).toPoint();
        last_position_ += QPointF(moved) / devicePixelRatio();
        preview_.change_view([&](Viewport& view) { view.pan(moved); });
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const std::shared_ptr<CanvasTool> tool = preview_.tool().tool;
        std::exchange(drag_, Drag::none) == Drag::tool && tool) {
        tool->release(tool_context());
        update_with_frame();
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event) {
    if (preview_.tool() && preview_.tool().tool->description().shows == CanvasTool::Shows::result) {
        mousePressEvent(event); // Such a tool is clicked again and again.
    } else if (preview_.tool()) {
        preview_.use_tool({});
    } else if (preview_.viewport().fits()) {
        zoom_about(1, event->position());
    } else {
        fit();
    }
}

} // namespace lorikeet::ui
