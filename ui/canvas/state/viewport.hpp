#pragma once

#include "engine/core/image/geometry.hpp"

#include <QRect>

#include <optional>

namespace lorikeet::ui {

/// Where a picture lies in a pane. All lengths are device pixels, so a zoom of 1 shows each pixel once on any screen.
class Viewport {
public:
    static constexpr double largest_zoom = 32;

    void set_pane(QSize pane) { pane_ = pane; }
    void set_picture(Size picture) { picture_ = picture; }
    [[nodiscard]] QSize pane() const { return pane_; }
    [[nodiscard]] Size picture() const { return picture_; }

    [[nodiscard]] bool fits() const { return !zoom_; }
    [[nodiscard]] double zoom() const;
    /// Of the whole picture, which may reach far beyond the pane.
    [[nodiscard]] QRect place() const;

    void fit();
    /// What lies under `anchor` stays there. It goes no further out than fit().
    void zoom_about(double zoom, QPointF anchor);
    void pan(QPointF by);

    /// Between the pane and full-size pixels.
    [[nodiscard]] QPointF to_picture(QPointF in_pane) const;
    [[nodiscard]] QPointF to_pane(QPointF in_picture) const;

private:
    [[nodiscard]] double fitting_zoom() const;
    void move_corner_to(QPointF corner);

    QSize pane_;
    Size picture_{1, 1};
    std::optional<double> zoom_;
    /// The point in the middle of the pane, from 0 to 1 each way, so that it outlasts a change of size.
    QPointF centre_{0.5, 0.5};
};

} // namespace lorikeet::ui
