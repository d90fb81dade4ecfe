#pragma once

#include <QFrame>

class QLabel;

namespace lorikeet::ui {

/// An error or a warning above the canvas. Unlike a dialog it interrupts nothing.
class NoticeBar : public QFrame {
    Q_OBJECT

public:
    explicit NoticeBar(QWidget* parent = nullptr);

    void show_error(const QString& message);
    void show_warning(const QString& message);

private:
    void show_notice(const QString& message, QColor background);

    QLabel* label_;
};

} // namespace lorikeet::ui
