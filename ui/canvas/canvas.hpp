#pragma once

#include "ui/canvas/state/preview.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// Shows the preview, and turns the mouse and the keys into changes of the view and uses of a tool.
class Canvas : public QWidget {
    Q_OBJECT

public:
    Canvas(Document& document, Preview& preview);

    void fit();
    /// About the middle.
    void zoom_to(double zoom);
    /// Of the tool in use.
    void scale_tip(double factor);
    /// Of a point of the full-size result, in this widget.
    [[nodiscard]] QPointF position_of(QPointF point) const;

Q_SIGNALS:
    /// Nothing when the cursor is off the picture.
    void hovered(std::optional<QPoint> pixel);
    void painted();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void tabletEvent(QTabletEvent* event) override;

private:
    enum class Drag : std::uint8_t { none, pan, split, tool };

    /// A frame that is on its way gets a moment to arrive, or painting the old one first would hold it up.
    void update_with_frame();
    [[nodiscard]] QSize device_size() const;
    /// In device pixels, within whichever pane it is over.
    [[nodiscard]] QPointF in_pane(QPointF position) const;
    [[nodiscard]] std::optional<QPoint> pixel_at(QPointF position) const;
    [[nodiscard]] bool is_on_divider(QPointF position) const;
    [[nodiscard]] QPointF in_picture(QPointF position) const;
    [[nodiscard]] ToolContext tool_context() const;
    [[nodiscard]] Qt::CursorShape cursor_at(QPointF position) const;
    void zoom_about(double zoom, QPointF position);
    void drag_to(QPointF position);
    void hover(std::optional<QPointF> position);

    Document& document_;
    Preview& preview_;
    QTimer waiting_for_frame_;
    QSize announced_size_;
    /// From 0 to 1 across the canvas.
    double divider_ = 0.5;
    Drag drag_ = Drag::none;
    QPointF last_position_;
    Qt::KeyboardModifiers modifiers_;
    double pressure_ = 1;
    bool pen_erases_ = false;
};

} // namespace lorikeet::ui
