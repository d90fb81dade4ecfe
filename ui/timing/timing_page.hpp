#pragma once

#include "engine/bench/reports/report.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// One tab of the timing panel.
class TimingPage : public QWidget {
    Q_OBJECT

public:
    virtual void start() = 0;
    /// The page has gone out of view.
    virtual void leave() {}
    /// Whether it may start by itself.
    [[nodiscard]] virtual bool follows_edits() const { return false; }
    /// What the page shows; no rows before the first result.
    [[nodiscard]] const bench::Report& report() const { return report_; }
    /// Whether the photo or its steps have changed since.
    [[nodiscard]] bool is_outdated() const { return is_outdated_ && !report_.rows.empty(); }

Q_SIGNALS:
    void changed();

protected:
    void set_report(bench::Report report) {
        report_ = std::move(report);
        is_outdated_ = false;
        Q_EMIT changed();
    }
    void outdate() {
        is_outdated_ = true;
        // They may be large, and are of no more use.
        for (bench::Timing& row : report_.rows) {
            row.cpu_result = row.gpu_result = {};
        }
        Q_EMIT changed();
    }

private:
    bench::Report report_;
    bool is_outdated_ = false;
};

} // namespace lorikeet::ui
