#pragma once

#include "ui/timing/state/bench.hpp"
#include "ui/timing/timing_page.hpp"

class QLabel;
class QPushButton;

namespace lorikeet::ui {

class Legend;
class WaitBars;

/// Which device should do this photo, and why?
class SummaryPage : public TimingPage {
    Q_OBJECT

public:
    explicit SummaryPage(Bench& bench);

    void start() override { bench_.time_steps(); }
    [[nodiscard]] bool follows_edits() const override { return true; }

private:
    struct Section {
        QLabel* advice = nullptr;
        QLabel* reason = nullptr;
        WaitBars* bars = nullptr;
    };

    void show_waits();

    Bench& bench_;
    /// By occasion.
    std::array<Section, bench::occasions.size()> sections_;
    Legend* legend_;
    QPushButton* pin_;
    QLabel* pinned_name_;
    std::vector<bench::Waits> pinned_;
};

} // namespace lorikeet::ui
