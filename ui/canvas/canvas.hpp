#pragma once

#include "engine/core/geometry.hpp"

#include <QImage>
#include <QWidget>

namespace lorikeet::ui {

/// Shows a picture in the middle, one of its pixels to a device pixel, over a checkerboard where it is transparent.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(QWidget* parent = nullptr);

    [[nodiscard]] const QImage& image() const { return image_; }
    void set_image(const QImage& image);

Q_SIGNALS:
    /// The room for the picture, in device pixels.
    void viewport_changed(lorikeet::Size viewport);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    [[nodiscard]] QSize viewport() const;

    QImage image_;
};

} // namespace lorikeet::ui
