#include "ui/panels/timing_bars.hpp"

#include <QPainter>

namespace lorikeet::ui {

TimingBars::TimingBars(QWidget* parent) : QWidget(parent) {
    setFixedHeight(3 * fontMetrics().height());
}

void TimingBars::set_timing(const jobs::Timing& timing) {
    timing_ = timing;
    update();
}

void TimingBars::paintEvent(QPaintEvent* /*event*/) {
    using Parts = std::vector<std::pair<double, QColor>>;
    const Parts cpu{{timing_.cpu_ms.value_or(0), cpu_color}};
    const Parts gpu{{timing_.upload_ms.value_or(0), upload_color},
                    {timing_.gpu_ms.value_or(0), compute_color},
                    {timing_.download_ms.value_or(0), download_color}};
    const double longest = std::max({cpu[0].first, gpu[0].first + gpu[1].first + gpu[2].first, 1e-9});
    const double left = fontMetrics().horizontalAdvance("GPU  ");
    const double row_height = height() / 2.0;

    QPainter painter(this);
    painter.setOpacity(isEnabled() ? 1 : 0.4);
    const auto draw_row = [&](double top, const QString& label, const Parts& parts) {
        painter.drawText(QRectF(0, top, left, row_height), Qt::AlignVCenter, label);
        const QRectF track(left, top + 3, width() - left, row_height - 6);
        painter.fillRect(track, palette().base());
        double x = track.left();
        for (const auto& [milliseconds, color] : parts) {
            // However short, a part that took any time stays visible.
            const double length = milliseconds > 0 ? std::max(1.0, track.width() * milliseconds / longest) : 0;
            painter.fillRect(QRectF(x, track.top(), length, track.height()), color);
            x += length;
        }
    };
    draw_row(0, "CPU", cpu);
    draw_row(row_height, "GPU", gpu);
}

} // namespace lorikeet::ui
