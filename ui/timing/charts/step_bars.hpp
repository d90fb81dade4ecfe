#pragma once

#include "engine/bench/reports/report.hpp"

#include <QTreeWidget>

namespace lorikeet::ui {

/// A pair of bars for the whole stack and for each step, all on one scale. A network unfolds into its layers, which
/// have a scale of their own.
class StepBars : public QTreeWidget {
    Q_OBJECT

public:
    StepBars();

    /// `gpu` is the word for that side.
    void show_timing(const bench::Timing& timing, const QString& gpu);
};

} // namespace lorikeet::ui
