#include "ui/timing/legend.hpp"

#include <QPainter>

namespace lorikeet::ui {

Legend::Legend() {
    setObjectName("legend");
    setFixedHeight(fontMetrics().height());
}

void Legend::set_entries(Entries entries) {
    entries_ = std::move(entries);
    QStringList texts;
    for (const auto& entry : entries_) {
        texts << entry.second;
    }
    setAccessibleName(texts.join(", "));
    update();
}

void Legend::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    int left = 2;
    for (const auto& [color, text] : entries_) {
        painter.fillRect(left, height() / 2 - 5, 10, 10, color);
        painter.drawText(rect().adjusted(left + 15, 0, 0, 0), Qt::AlignVCenter, text);
        left += 30 + fontMetrics().horizontalAdvance(text);
    }
}

} // namespace lorikeet::ui
