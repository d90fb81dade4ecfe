#pragma once

#include "ui/editor/state/document.hpp"

#include <QImage>
#include <QTimer>

namespace lorikeet::ui {

/// A small grey picture of each of the open photo's masks, made again when the user pauses.
class MaskThumbnails : public QObject {
    Q_OBJECT

public:
    static constexpr QSize bounds{112, 76};

    explicit MaskThumbnails(Document& document);

    /// Null until it has been made.
    [[nodiscard]] QImage of(const std::string& mask) const {
        return images_.contains(mask) ? images_.at(mask) : QImage();
    }

Q_SIGNALS:
    void made();

private:
    void make();

    Document& document_;
    std::map<std::string, QImage> images_;
    QTimer pause_;
    Worker making_;
};

} // namespace lorikeet::ui
