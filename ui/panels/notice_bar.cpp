#include "ui/panels/notice_bar.hpp"

#include <QHBoxLayout>
#include <QLabel>
#include <QPushButton>

namespace lorikeet::ui {

NoticeBar::NoticeBar(QWidget* parent) : QFrame(parent), label_(new QLabel) {
    label_->setObjectName("notice");
    label_->setTextFormat(Qt::PlainText);
    label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label_->setWordWrap(true);
    label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* const dismiss = new QPushButton(tr("Dismiss"));
    connect(dismiss, &QPushButton::clicked, this, &QWidget::hide);
    auto* const layout = new QHBoxLayout(this);
    layout->addWidget(label_, 1);
    layout->addWidget(dismiss);
    setAutoFillBackground(true);
    hide();
}

void NoticeBar::show_error(const QString& message) {
    show_notice(message, QColor(0x7A, 0x26, 0x26));
}

void NoticeBar::show_warning(const QString& message) {
    show_notice(message, QColor(0x66, 0x50, 0x14));
}

void NoticeBar::show_notice(const QString& message, QColor background) {
    QPalette colors = palette();
    colors.setColor(QPalette::Window, background);
    colors.setColor(QPalette::WindowText, Qt::white);
    setPalette(colors);
    label_->setText(message);
    show();
}

} // namespace lorikeet::ui
