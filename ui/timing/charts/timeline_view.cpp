#include "ui/timing/charts/timeline_view.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"

#include <QPainter>

namespace lorikeet::ui {

TimelineView::TimelineView() {
    described(this, "timeline", tr("When copies and steps ran"));
    setFixedHeight(3 * fontMetrics().height());
    hide();
}

void TimelineView::show_timeline(std::vector<bench::Activity> timeline) {
    timeline_ = std::move(timeline);
    setHidden(timeline_.empty());
    update();
}

void TimelineView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    const std::array names{tr("Upload"), tr("Steps"), tr("Download")};
    constexpr std::array lane_colors{colors::upload, colors::gpu, colors::download};
    const int line = fontMetrics().height();
    const int left = fontMetrics().horizontalAdvance(names.back()) + 6;
    for (int lane = 0; lane < std::ssize(names); ++lane) {
        painter.drawText(QRect(0, lane * line, left, line), Qt::AlignVCenter, names.at(lane));
        painter.fillRect(left, lane * line + 2, width(), line - 4, faded_text(0.08));
    }
    const double scale = (width() - left) / bench::length_of(timeline_);
    for (const auto& [lane, start_ms, ms] : timeline_) {
        painter.fillRect(QRectF(left + start_ms * scale, int(lane) * line + 2, std::max(ms * scale - 1, 1.0), line - 4),
                         lane_colors.at(std::size_t(lane)));
    }
}

} // namespace lorikeet::ui
