#include "ui/timing/charts/wait_bars.hpp"

#include "ui/common/state/qt_text.hpp"

#include <QPainter>

namespace lorikeet::ui {

void WaitBars::show_bars(std::vector<Bar> bars) {
    bars_ = std::move(bars);
    QStringList lines;
    for (const Bar& bar : bars_) {
        lines << tr("%1: %2").arg(bar.name, to_qt(bench::wait_text(bar.wait.ms)));
        for (const bench::Stage& stage : bar.wait.stages) {
            lines << "    " + to_qt(stage.name + " " + bench::wait_text(stage.ms));
        }
    }
    setAccessibleDescription(lines.join('\n'));
    setToolTip(plain_tip(accessibleDescription()));
    setFixedHeight(int(bars_.size()) * bar_height());
    update();
}

void WaitBars::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const int line = fontMetrics().height();
    double longest = 1e-9;
    for (const Bar& bar : bars_) {
        longest = std::max(longest, bar.wait.ms);
    }
    for (int top = 0; const Bar& bar : bars_) {
        painter.setOpacity(bar.is_faint || !isEnabled() ? 0.55 : 1);
        painter.setPen(palette().color(QPalette::WindowText));
        const QString figure = "  " + to_qt(bench::wait_text(bar.wait.ms));
        painter.drawText(
            QRect(0, top, width(), line), Qt::AlignVCenter,
            fontMetrics().elidedText(bar.name, Qt::ElideRight, width() - fontMetrics().horizontalAdvance(figure)) +
                figure);
        painter.setPen(QColor(20, 20, 20));
        for (double left = 0; const bench::Stage& stage : bar.wait.stages) {
            const double wide = stage.ms / longest * width();
            // A gap parts one step from the next.
            const QRectF box(left, top + line, wide > 4 ? wide - 1 : std::max(wide, 1.0), line + 1);
            painter.fillRect(box, QColor(bench::stage_colors.at(std::size_t(stage.kind))));
            if (const QString name = to_qt(stage.name); fontMetrics().horizontalAdvance(name) + 4 < wide) {
                painter.drawText(box, Qt::AlignCenter, name);
            }
            left += wide;
        }
        top += bar_height();
    }
}

} // namespace lorikeet::ui
