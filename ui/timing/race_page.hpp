#pragma once

#include "ui/shell/state/workspace.hpp"
#include "ui/timing/timing_page.hpp"

class QComboBox;
class QLabel;

namespace lorikeet::ui {

class RaceView;

/// Chooses a setting to race. The replay is on the canvas.
class RacePage : public TimingPage {
    Q_OBJECT

public:
    RacePage(Workspace& workspace, QWidget& canvas);

    void start() override;
    void leave() override;

private:
    void list_sweeps();
    void replay(const bench::Race& race, const bench::Report& report);

    Workspace& workspace_;
    QWidget& canvas_;
    std::vector<bench::Sweep> sweeps_;
    QComboBox* choice_;
    QLabel* verdict_;
    RaceView* view_;
};

} // namespace lorikeet::ui
