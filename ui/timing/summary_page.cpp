#include "ui/timing/summary_page.hpp"

#include "engine/bench/waits/verdict.hpp"
#include "engine/core/text/text.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/charts/legend.hpp"
#include "ui/timing/charts/wait_bars.hpp"

#include <QScrollArea>

namespace lorikeet::ui {
using bench::Occasion;
namespace {

void add_bars(std::vector<WaitBars::Bar>& bars, const std::vector<bench::Waits>& devices, Occasion occasion,
              bool is_pinned) {
    for (const bench::Waits& device : devices) {
        if (const std::optional<bench::Wait>& wait = device.of(occasion)) {
            const QString name = to_qt(bench::short_name(device, devices));
            bars.push_back({is_pinned ? SummaryPage::tr("%1, pinned").arg(name) : name, *wait, is_pinned});
        }
    }
}

QString step_names(const std::vector<bench::Waits>& devices) {
    QStringList names;
    for (const bench::Stage& stage :
         devices.empty() ? bench::Wait().stages : devices.front().of(Occasion::file).value_or(bench::Wait()).stages) {
        if (stage.kind == bench::Stage::Kind::step && stage.name != render::statistics_label) {
            names << to_qt(stage.name);
        }
    }
    return names.isEmpty() ? SummaryPage::tr("no steps") : names.join(" + ").left(200);
}

bool has_real_gpu() {
    return !render::choose_gpus("auto", gpu::adapters()).empty();
}

} // namespace

SummaryPage::SummaryPage(Bench& bench)
    : bench_(bench), legend_(new Legend),
      pin_(make_button(tr("Pin This Run"), "pin-run", tr("Keep these bars beside the next ones"),
                       [this] {
                           const bench::Timing& timing = report().rows.front();
                           pinned_ = pin_->isChecked() ? timing.waits : std::vector<bench::Waits>();
                           pinned_name_->setText(
                               tr("Pinned: %1, with %2").arg(to_qt(report().photo), step_names(timing.waits)));
                           show_waits();
                       })),
      pinned_name_(make_hint({}, "pinned-run")) {
    auto* const sheet = new QWidget;
    QBoxLayout* const list = column({});
    list->setSpacing(3);
    sheet->setLayout(list);
    for (int index = 0; const QString name : {"file", "frame", "batch"}) {
        const bool is_first = index == 0;
        Section& section = sections_.at(index++) = {make_label({}, name + "-advice"), make_hint({}, name + "-reason"),
                                                    described(new WaitBars, name + "-bars", tr("Where the time goes"))};
        section.advice->setWordWrap(true);
        list->addSpacing(is_first ? 0 : 6);
        list->addWidget(is_first ? emphasised(section.advice, 1.15) : section.advice);
        list->addWidget(section.reason);
        list->addWidget(section.bars);
        if (is_first) {
            list->addWidget(pinned_name_);
            list->addWidget(legend_);
        }
    }
    list->addStretch();
    sections_.front().advice->setText(tr("Is your GPU worth it?"));
    sections_.front().reason->setText(tr("This times an export of the open photo on each device, from file to file."));
    pin_->setCheckable(true);
    pin_->setEnabled(false);
    auto* const scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setWidgetResizable(true);
    sheet->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    scroller->setWidget(sheet);
    setLayout(column({{scroller, 1}, pin_}));

    const auto show_report = [this](const bench::Report& report) {
        set_report(report);
        show_waits();
    };
    connect(&bench, &Bench::waits_timed, this, show_report);
    connect(&bench, &Bench::steps_timed, this, show_report);
    connect(&bench, &Bench::outdated, this, &SummaryPage::outdate);
    connect(&bench, &Bench::gave_up, this, [this](const QString& why) {
        if (is_outdated() && !report().rows.empty()) {
            sections_.front().advice->setText(tr("These figures are of %1, as it was.").arg(to_qt(report().photo)));
            sections_.front().reason->setText(why);
        }
    });
    connect(this, &TimingPage::changed, sheet, [this, sheet] { sheet->setDisabled(is_outdated()); });
}

void SummaryPage::show_waits() {
    const bench::Timing& timing = report().rows.front();
    for (const Occasion occasion : bench::occasions) {
        const Section& section = sections_.at(std::size_t(occasion));
        const bench::Verdict verdict = bench::judge(timing.waits, occasion);
        section.advice->setText(to_qt(verdict.advice));
        section.reason->setText(to_qt(occasion == Occasion::file ? verdict.reason : verdict.bound));
        std::vector<WaitBars::Bar> bars;
        add_bars(bars, timing.waits, occasion, false);
        add_bars(bars, pinned_, occasion, true);
        section.bars->show_bars(std::move(bars));
    }
    const Section& first = sections_.front();
    if (timing.waits.size() < bench_.devices().size() && !timing.warnings.empty()) {
        first.reason->setText(tr("An export could not be timed: %1").arg(to_qt(join(timing.warnings, "; "))));
    } else if (timing.waits.size() == 1 && !has_real_gpu()) {
        first.advice->setText(tr("There is no GPU here. %1").arg(first.advice->text()));
    }
    Legend::Entries entries;
    for (std::size_t kind = 0; kind < bench::stage_names.size(); ++kind) {
        entries.emplace_back(QColor(bench::stage_colors.at(kind)), to_qt(bench::stage_names.at(kind)));
    }
    legend_->set_entries(entries);
    pinned_name_->setHidden(pinned_.empty());
    pin_->setText(pinned_.empty() ? tr("Pin This Run") : tr("Unpin"));
    pin_->setEnabled(!timing.waits.empty() || !pinned_.empty());
}

} // namespace lorikeet::ui
