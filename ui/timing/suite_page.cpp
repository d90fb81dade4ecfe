#include "ui/timing/suite_page.hpp"

#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/figures.hpp"

#include <QComboBox>
#include <QHeaderView>
#include <QTreeWidget>

namespace lorikeet::ui {
namespace {

class Row : public QTreeWidgetItem {
public:
    explicit Row(const bench::Timing& timing) {
        setText(0, to_qt(timing.name));
        setToolTip(0, plain_tip(text(0) + to_qt(timing.warnings.empty() ? "" : '\n' + timing.warnings.front())));
        add(timing.cpu_ms, time_text(timing.cpu_ms));
        // For tensors, the time with copies is mostly the bus's.
        const std::optional<double> speedup = timing.rates ? timing.compute_speedup() : timing.end_to_end_speedup();
        add(speedup, speedup_text(speedup));
        setForeground(columnCount() - 1, speedup >= 1 ? colors::gpu : colors::cpu);
        for (const auto& time : {timing.end_to_end_ms, timing.gpu_ms}) {
            add(time, time_text(time));
        }
        add(timing.max_diff, timing.max_diff ? QLocale().toString(*timing.max_diff, 'g', 2) : figure_text({}));
        const bench::Rates rates = timing.rates.value_or(bench::Rates());
        for (const auto& rate : {rates.cpu, rates.gpu}) {
            add(rate, figure_text(rate) + (rate ? ' ' + to_qt(rates.unit) : ""));
        }
    }

    bool operator<(const QTreeWidgetItem& other) const override {
        const int by = treeWidget()->sortColumn();
        return by == 0 ? QTreeWidgetItem::operator<(other)
                       : data(by, Qt::UserRole).toDouble() < other.data(by, Qt::UserRole).toDouble();
    }

private:
    void add(std::optional<double> value, const QString& shown) {
        const int at = columnCount();
        setText(at, " " + shown);
        setData(at, Qt::UserRole, value.value_or(-1));
        setTextAlignment(at, Qt::AlignRight | Qt::AlignVCenter);
    }
};

} // namespace

SuitePage::SuitePage(Bench& bench)
    : bench_(bench), suite_(described(new QComboBox, "suite", tr("Suite"))),
      size_(described(new QComboBox, "suite-size", tr("Size of the test pattern"), tr("Size of the test pattern"))),
      table_(described(new QTreeWidget, "suite-table", tr("Results"))) {
    suite_->addItems({tr("Filters"), tr("Networks"), tr("Tensors")});
    for (const QSize size : {QSize(600, 400), QSize(1500, 1000), QSize(3000, 2000), QSize(6000, 4000)}) {
        size_->addItem(tr("%L1 MP").arg(size.width() * size.height() / 1e6), size);
    }
    size_->setCurrentIndex(2);
    connect(suite_, &QComboBox::currentIndexChanged, this,
            [this](int index) { size_->setEnabled(Bench::Suite(index) == Bench::Suite::filters); });
    table_->setColumnCount(8);
    name_columns(tr("GPU"));
    table_->setRootIsDecorated(false);
    table_->setFrameShape(QFrame::NoFrame);
    table_->sortByColumn(-1, Qt::AscendingOrder);
    table_->setSortingEnabled(true);
    for (int at = 1; at < table_->columnCount(); ++at) {
        table_->headerItem()->setTextAlignment(at, Qt::AlignRight | Qt::AlignVCenter);
    }
    table_->setAlternatingRowColors(true);
    table_->header()->setStretchLastSection(false);
    table_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    table_->header()->setSectionResizeMode(0, QHeaderView::Interactive);
    table_->setColumnWidth(0, fontMetrics().averageCharWidth() * 13);
    hide_empty_columns();
    setLayout(column({row({suite_, size_}), {table_, 1}}));
    connect(&bench, &Bench::suite_timed, this, &SuitePage::show_report);
}

void SuitePage::name_columns(const QString& gpu) {
    table_->setHeaderLabels({tr("Work"), tr("CPU"), tr("%1 is").arg(gpu), tr("With copies"), tr("Without"),
                             tr("Difference"), tr("CPU rate"), tr("%1 rate").arg(gpu)});
}

void SuitePage::start() {
    const QSize size = size_->currentData().toSize();
    bench_.run_suite(Bench::Suite(suite_->currentIndex()), {size.width(), size.height()});
}

void SuitePage::hide_empty_columns() {
    for (int at = 2; at < table_->columnCount(); ++at) {
        bool is_empty = true;
        for (int line = 0; line < table_->topLevelItemCount(); ++line) {
            is_empty = is_empty && table_->topLevelItem(line)->data(at, Qt::UserRole).toDouble() < 0;
        }
        table_->setColumnHidden(at, is_empty);
    }
}

void SuitePage::show_report(const bench::Report& report) {
    if (report.rows.size() == 1) {
        table_->clear();
        name_columns(report.adapter && report.adapter->software() ? tr("Software") : tr("GPU"));
    }
    table_->addTopLevelItem(new Row(report.rows.back()));
    hide_empty_columns();
    set_report(report);
}

} // namespace lorikeet::ui
