#pragma once

#include "engine/bench/waits/wait.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// A stacked bar for each wait, all on one scale.
class WaitBars : public QWidget {
    Q_OBJECT

public:
    struct Bar {
        QString name;
        bench::Wait wait;
        bool is_faint = false;
    };

    void show_bars(std::vector<Bar> bars);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    [[nodiscard]] int bar_height() const { return 2 * fontMetrics().height() + 6; }

    std::vector<Bar> bars_;
};

} // namespace lorikeet::ui
