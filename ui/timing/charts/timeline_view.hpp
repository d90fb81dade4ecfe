#pragma once

#include "engine/bench/timeline.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// When a GPU uploaded, computed and downloaded, in three lanes.
class TimelineView : public QWidget {
    Q_OBJECT

public:
    TimelineView();

    /// It hides without one.
    void show_timeline(std::vector<bench::Activity> timeline);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    std::vector<bench::Activity> timeline_;
};

} // namespace lorikeet::ui
