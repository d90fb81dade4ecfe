#pragma once

#include "engine/bench/race.hpp"

#include <QElapsedTimer>
#include <QTimer>
#include <QWidget>

namespace lorikeet::ui {

/// Replays a race on one picture: a setting goes to and fro, and each half follows as often as its device could.
class RaceView : public QWidget {
    Q_OBJECT

public:
    /// It covers `canvas` while it plays.
    explicit RaceView(QWidget& canvas);

    void play(const bench::Race& race, const QString& gpu_name);
    void stop();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Lane {
        QString name;
        QColor color;
        bench::Racer racer;
    };

    void paint_lane(QPainter& painter, const Lane& lane, const QRectF& place) const;

    std::vector<Lane> lanes_;
    QElapsedTimer clock_;
    QTimer ticks_;
};

} // namespace lorikeet::ui
