#include "ui/timing/charts/race_view.hpp"

#include "ui/common/state/qt_images.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/figures.hpp"

#include <QPainter>

namespace lorikeet::ui {
namespace {

QString rate_text(const bench::Racer& racer) {
    return RaceView::tr("%1 frames a second").arg(figure_text(racer.frames_a_second()));
}

} // namespace

RaceView::RaceView(QWidget& canvas) {
    described(this, "race", tr("The race"), tr("Click to go back to the photo"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setCursor(Qt::ArrowCursor);
    canvas.setLayout(column({this}));
    hide();
    ticks_.setInterval(16);
    ticks_.setTimerType(Qt::PreciseTimer);
    connect(&ticks_, &QTimer::timeout, this, qOverload<>(&QWidget::update));
}

void RaceView::play(const bench::Race& race, const QString& gpu_name) {
    lanes_ = {{tr("CPU"), colors::cpu, race.cpu}, {gpu_name, colors::gpu, race.gpu}};
    setAccessibleDescription(tr("CPU: %1. %2: %3.").arg(rate_text(race.cpu), gpu_name, rate_text(race.gpu)));
    clock_.start();
    ticks_.start();
    show();
}

void RaceView::stop() {
    hide();
    ticks_.stop();
    lanes_.clear();
}

void RaceView::mousePressEvent(QMouseEvent* /*event*/) {
    stop();
}

void RaceView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(24, 24, 24));
    if (lanes_.empty()) {
        return;
    }
    const Size half = lanes_.front().racer.pictures.front().size();
    const QSizeF size = QSizeF(half.width, half.height).scaled(width() / 2.0, height(), Qt::KeepAspectRatio);
    const double top = (height() - size.height()) / 2;
    paint_lane(painter, lanes_.front(), {{width() / 2.0 - size.width() - 1, top}, size});
    paint_lane(painter, lanes_.back(), {{width() / 2.0 + 1, top}, size});
}

void RaceView::paint_lane(QPainter& painter, const Lane& lane, const QRectF& place) const {
    constexpr double to_and_fro_ms = 3000;
    const bench::Racer::Progress progress = lane.racer.after(double(clock_.elapsed()));
    const double share = 1 - std::abs(1 - 2 * std::fmod(progress.begun_ms / to_and_fro_ms, 1));
    painter.drawImage(place,
                      to_qimage({lane.racer.pictures[round_to_int(share * double(lane.racer.pictures.size() - 1))]}));
    painter.fillRect(QRectF(place.left(), place.bottom() - 6, share * place.width(), 6), lane.color);

    QFont large = font();
    large.setBold(true);
    large.setPointSizeF(large.pointSizeF() * 1.4);
    const int line = QFontMetrics(large).height();
    const QRectF banner(place.left(), std::max(place.top() - 3 * line, 0.0), place.width(), 3 * line);
    painter.fillRect(banner, QColor(24, 24, 24, 215));
    painter.setFont(large);
    painter.setPen(lane.color);
    painter.drawText(banner, int(Qt::AlignHCenter) | Qt::TextDontClip, lane.name + '\n' + rate_text(lane.racer));
    painter.setFont(font());
    painter.setPen(Qt::lightGray);
    painter.drawText(banner.adjusted(0, 2 * line, 0, 0), Qt::AlignCenter, tr("Frame %L1").arg(progress.frames));
}

} // namespace lorikeet::ui
