#include "ui/editor/curve_editor.hpp"

#include "engine/filters/color/spline.hpp"
#include "ui/common/widgets.hpp"

#include <QMouseEvent>
#include <QPainter>

namespace lorikeet::ui {
namespace {

/// Between two points' x.
constexpr double least_gap = 0.01;

std::vector<double> coordinates_of(const QList<QPointF>& points) {
    std::vector<double> coordinates;
    for (const QPointF& point : points) {
        coordinates.insert(coordinates.end(), {point.x(), point.y()});
    }
    return coordinates;
}

double to_thousandths(double value) {
    return std::round(std::clamp(value, 0.0, 1.0) * 1000) / 1000;
}

} // namespace

CurveEditor::CurveEditor() {
    described(this, "curve", tr("Curve"),
              tr("Click to add a point, drag to move it, double-click to remove it.\nKeys: the arrows move a point, "
                 "Space chooses the next, Insert adds one, Delete removes it."));
    setFocusPolicy(Qt::StrongFocus);
    setFixedHeight(190);
}

void CurveEditor::show_settings(const filters::Settings& settings) {
    for (std::size_t channel = 0; channel < channels.size(); ++channel) {
        const std::vector<double>& coordinates = settings.list(channels.at(channel));
        QList<QPointF>& curve = curves_.at(channel);
        curve.clear();
        for (std::size_t i = 0; i + 1 < coordinates.size(); i += 2) {
            curve.emplace_back(coordinates[i], coordinates[i + 1]);
        }
        std::ranges::sort(curve, {}, &QPointF::x);
    }
    choose_channel(channel_);
}

void CurveEditor::choose_channel(int channel) {
    channel_ = channel;
    chosen_ = std::min(chosen_, int(points().size()) - 1);
    update();
}

QRectF CurveEditor::plot() const {
    return QRectF(rect()).adjusted(7, 7, -7, -7);
}

QPointF CurveEditor::position_of(QPointF point) const {
    return plot().bottomLeft() + QPointF(point.x() * plot().width(), -point.y() * plot().height());
}

QPointF CurveEditor::point_at(QPointF position) const {
    const QPointF offset = position - plot().bottomLeft();
    return {to_thousandths(offset.x() / plot().width()), to_thousandths(-offset.y() / plot().height())};
}

std::optional<int> CurveEditor::point_near(QPointF position) const {
    const auto distance = [&](QPointF point) { return QLineF(position_of(point), position).length(); };
    const auto nearest = std::ranges::min_element(points(), {}, distance);
    return distance(*nearest) <= 10 ? std::optional(int(nearest - points().begin())) : std::nullopt;
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(24, 24, 24));
    painter.setPen(QColor(56, 56, 56));
    for (const double at : {0.0, 0.25, 0.5, 0.75, 1.0}) {
        painter.drawLine(position_of({at, 0}), position_of({at, 1}));
        painter.drawLine(position_of({0, at}), position_of({1, at}));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.drawLine(position_of({0, 0}), position_of({1, 1}));
    constexpr std::array tints{QColor(235, 235, 235), QColor(240, 90, 80), QColor(80, 200, 100), QColor(90, 150, 255)};
    for (int turn = 1; turn <= std::ssize(tints); ++turn) {
        const int channel = (channel_ + turn) % int(tints.size());
        if (channel != channel_ && curves_.at(channel) == QList<QPointF>{{0, 0}, {1, 1}}) {
            continue;
        }
        const filters::MonotoneSpline spline(coordinates_of(curves_.at(channel)));
        QPolygonF line;
        for (int i = 0; i <= 128; ++i) {
            line << position_of({i / 128.0, spline(i / 128.0)});
        }
        painter.setPen(QPen(tints.at(channel), channel == channel_ ? 2 : 0.8));
        painter.drawPolyline(line);
    }
    for (int i = 0; i < points().size(); ++i) {
        painter.setBrush(i == chosen_ && hasFocus() ? tints.at(channel_) : QColor(24, 24, 24));
        painter.drawEllipse(position_of(points()[i]), 4.5, 4.5);
    }
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    Q_EMIT gesture_ended();
    if (const std::optional<int> near = point_near(event->position())) {
        chosen_ = *near;
        update();
    } else {
        insert(point_at(event->position()));
    }
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    move_chosen_to(point_at(event->position()));
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    if (point_near(event->position())) {
        remove_chosen();
    }
}

void CurveEditor::keyPressEvent(QKeyEvent* event) {
    const std::map<int, QPointF> moves{
        {Qt::Key_Left, {-0.01, 0}}, {Qt::Key_Right, {0.01, 0}}, {Qt::Key_Up, {0, 0.01}}, {Qt::Key_Down, {0, -0.01}}};
    if (const auto found = moves.find(event->key()); found != moves.end()) {
        move_chosen_to(points()[chosen_] + found->second);
    } else if (event->key() == Qt::Key_Space) {
        chosen_ = (chosen_ + 1) % int(points().size());
        update();
    } else if (event->key() == Qt::Key_Insert) {
        const int left = std::min(chosen_, int(points().size()) - 2);
        const double x = to_thousandths((points()[left].x() + points()[left + 1].x()) / 2);
        insert({x, to_thousandths(filters::MonotoneSpline(coordinates_of(points()))(x))});
    } else if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace) {
        remove_chosen();
    } else {
        QWidget::keyPressEvent(event);
    }
}

void CurveEditor::insert(QPointF point) {
    QList<QPointF> changed = points();
    chosen_ = int(std::ranges::lower_bound(changed, point.x() - least_gap, {}, &QPointF::x) - changed.begin());
    if (chosen_ < changed.size() && changed[chosen_].x() < point.x() + least_gap) {
        move_chosen_to(point);
        return;
    }
    changed.insert(chosen_, point);
    announce(changed);
}

void CurveEditor::move_chosen_to(QPointF point) {
    QList<QPointF> changed = points();
    const double least = chosen_ > 0 ? changed[chosen_ - 1].x() + least_gap : 0;
    const double most = chosen_ + 1 < changed.size() ? changed[chosen_ + 1].x() - least_gap : 1;
    const double x = least <= most ? to_thousandths(std::clamp(point.x(), least, most)) : changed[chosen_].x();
    changed[chosen_] = {x, to_thousandths(point.y())};
    announce(changed);
}

void CurveEditor::remove_chosen() {
    if (QList<QPointF> changed = points(); changed.size() > 2) {
        changed.remove(chosen_);
        Q_EMIT gesture_ended();
        announce(changed);
    }
}

void CurveEditor::announce(const QList<QPointF>& changed) {
    Q_EMIT edited(channels.at(channel_), coordinates_of(changed));
    choose_channel(channel_); // The step may have refused a new point.
}

} // namespace lorikeet::ui
