#pragma once

#include "ui/shell/state/workspace.hpp"
#include "ui/timing/timing_page.hpp"

class QLabel;
class QPushButton;

namespace lorikeet::ui {

class StepBars;
class TimelineView;

/// Without any file: is the GPU faster at these steps, how near is each to the limit, and do the results agree?
class StepsPage : public TimingPage {
    Q_OBJECT

public:
    explicit StepsPage(Workspace& workspace);

    void start() override { workspace_.bench.time_steps(); }
    void leave() override;
    [[nodiscard]] bool follows_edits() const override { return true; }

private:
    QLayout* make_options();
    QPushButton* make_check_button(Check check, const QString& text, const QString& name, const QString& tip);
    void show_report(const bench::Report& report);

    Workspace& workspace_;
    QLabel* subject_;
    QLabel* verdict_;
    QLabel* compute_speedup_;
    QLabel* difference_;
    StepBars* bars_;
    TimelineView* timeline_;
    QLabel* overlap_;
};

} // namespace lorikeet::ui
