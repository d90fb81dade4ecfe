#include "ui/timing/steps_page.hpp"

#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"
#include "ui/common/widgets.hpp"
#include "ui/timing/charts/step_bars.hpp"
#include "ui/timing/charts/timeline_view.hpp"
#include "ui/timing/figures.hpp"

#include <QCheckBox>
#include <QSpinBox>

namespace lorikeet::ui {
namespace {

QString runs_text(const QString& side, std::optional<double> median_ms, const std::optional<bench::Runs>& runs) {
    if (!runs) {
        return {};
    }
    return StepsPage::tr("%1 %2 (%3 to %4 in %5 runs; warm-up %6)")
        .arg(side, time_text(median_ms), figure_text(runs->fastest_ms), time_text(runs->slowest_ms),
             QString::number(runs->count), time_text(runs->first_ms));
}

QString difference_text(const bench::Timing& timing) {
    if (!timing.max_diff) {
        return to_qt(join(timing.warnings, "; "));
    }
    if (*timing.max_diff == 0) {
        return StepsPage::tr("The two results are identical.");
    }
    return StepsPage::tr("The results differ by at most %L1 of 255 levels; PSNR %2 dB.")
        .arg(*timing.max_diff, 0, 'g', 3)
        .arg(figure_text(timing.psnr));
}

} // namespace

StepsPage::StepsPage(Workspace& workspace)
    : workspace_(workspace),
      subject_(make_hint(tr("The steps alone, at full size, without reading or writing a file."), "subject")),
      verdict_(emphasised(make_label({}, "verdict"))), compute_speedup_(make_hint({}, "compute-speedup")),
      difference_(make_label({}, "difference")), bars_(new StepBars), timeline_(new TimelineView),
      overlap_(make_hint({}, "overlap")) {
    verdict_->setWordWrap(true);
    difference_->setWordWrap(true);
    setLayout(column(
        {subject_,
         verdict_,
         compute_speedup_,
         {bars_, 1},
         timeline_,
         overlap_,
         difference_,
         row({make_check_button(Check::both, tr("Show Both"), "show-both", tr("Show the two results on the canvas")),
              make_check_button(Check::heat_map, tr("Heat Map"), "show-heat-map", tr("Show where they differ"))}),
         make_options()}));
    layout()->setSpacing(3);

    connect(&workspace.bench, &Bench::steps_timed, this, &StepsPage::show_report);
    connect(&workspace.bench, &Bench::outdated, this, &StepsPage::outdate);
    connect(this, &TimingPage::changed, this, [this] {
        for (QWidget* const result :
             std::array<QWidget*, 6>{verdict_, compute_speedup_, bars_, timeline_, overlap_, difference_}) {
            result->setDisabled(is_outdated());
        }
    });
}

void StepsPage::leave() {
    if (workspace_.preview.check() != Check::none) {
        workspace_.preview.set_check(Check::none);
    }
}

QLayout* StepsPage::make_options() {
    auto* const threads =
        described(new QSpinBox, "threads", tr("CPU threads"), tr("How many threads the CPU is timed with"));
    threads->setRange(1, thread_count());
    threads->setValue(thread_count());
    threads->setPrefix(tr("Threads: "));
    connect(threads, &QSpinBox::valueChanged, &workspace_.bench, &Bench::set_threads);
    auto* const apart =
        described(new QCheckBox(tr("Steps apart")), "steps-apart", {},
                  tr("Colour steps are fused with the step before them, which is faster. This runs each by itself."));
    connect(apart, &QCheckBox::toggled, this, [this](bool on) {
        workspace_.bench.set_steps_apart(on);
        start();
    });
    return row({threads, apart});
}

QPushButton* StepsPage::make_check_button(Check check, const QString& text, const QString& name, const QString& tip) {
    Preview& preview = workspace_.preview;
    QPushButton* const button = make_button(text, name, tip, [this, check, &preview] {
        const bench::Timing& timing = report().rows.front();
        preview.set_check(preview.check() == check ? Check::none : check,
                          {timing.cpu_result, timing.gpu_result, gpu_word(report()), timing.max_diff == 0.0});
    });
    button->setCheckable(true);
    button->setEnabled(false);
    connect(&preview, &Preview::changed, button, [=, &preview] { button->setChecked(preview.check() == check); });
    connect(this, &TimingPage::changed, button, [=, this] {
        button->setEnabled(!report().rows.empty() && !report().rows.front().gpu_result.pixels.empty());
    });
    return button;
}

void StepsPage::show_report(const bench::Report& report) {
    const bench::Timing& timing = report.rows.front();
    const std::optional<double> speedup = timing.end_to_end_speedup();
    const QString cpu = timing.cpu_label == render::shader_on_cpu_label ? tr("Shader on CPU") : tr("CPU");
    if (speedup) {
        verdict_->setText(tr("%1 with its copies: %2").arg(gpu_word(report), speedup_text(speedup)));
    } else {
        verdict_->setText(tr("%1 takes %2")
                              .arg(timing.cpu_ms ? cpu : gpu_word(report),
                                   time_text(timing.cpu_ms ? timing.cpu_ms : timing.end_to_end_ms)));
    }
    compute_speedup_->setText(speedup ? tr("Without them: %1").arg(speedup_text(timing.compute_speedup())) : "");
    difference_->setText(difference_text(timing));
    verdict_->setToolTip(
        plain_tip(QStringList{runs_text(cpu, timing.cpu_ms, timing.cpu_runs),
                              runs_text(gpu_word(report), timing.end_to_end_ms, timing.end_to_end_runs)}
                      .join('\n')
                      .trimmed()));
    bars_->show_timing(timing, report.adapter && report.adapter->software() ? tr("Software") : tr("GPU"));
    timeline_->show_timeline(timing.timeline);
    overlap_->setText(timing.timeline.empty() ? "" : to_qt(bench::overlap_text(timing.timeline)));
    for (QLabel* const line : {compute_speedup_, overlap_, difference_}) {
        line->setHidden(line->text().isEmpty());
    }
    set_report(report);
}

} // namespace lorikeet::ui
