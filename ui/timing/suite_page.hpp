#pragma once

#include "ui/timing/state/bench.hpp"
#include "ui/timing/timing_page.hpp"

class QComboBox;
class QTreeWidget;

namespace lorikeet::ui {

/// The suites of `lorikeet-cli bench`, as a table that sorts by any column.
class SuitePage : public TimingPage {
    Q_OBJECT

public:
    explicit SuitePage(Bench& bench);

    void start() override;

private:
    void name_columns(const QString& gpu);
    void hide_empty_columns();
    void show_report(const bench::Report& report);

    Bench& bench_;
    QComboBox* suite_;
    QComboBox* size_;
    QTreeWidget* table_;
};

} // namespace lorikeet::ui
