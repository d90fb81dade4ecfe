#include "ui/timing/race_page.hpp"

#include "ui/common/widgets.hpp"
#include "ui/editor/param_control.hpp"
#include "ui/timing/charts/race_view.hpp"
#include "ui/timing/figures.hpp"

#include <QComboBox>

namespace lorikeet::ui {

RacePage::RacePage(Workspace& workspace, QWidget& canvas)
    : workspace_(workspace), canvas_(canvas), choice_(described(new QComboBox, "sweep", tr("Setting to race"))),
      verdict_(emphasised(make_label({}, "race-verdict"))), view_(new RaceView(canvas)) {
    choice_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    verdict_->setWordWrap(true);
    setLayout(column({make_hint(tr("Each device renders this setting's sweep at full size, in turns. The canvas then "
                                   "replays both, each at its own speed.")),
                      choice_,
                      verdict_,
                      {}}));
    connect(&workspace.document.steps(), &StepStack::changed, this, &RacePage::list_sweeps);
    connect(&workspace.bench, &Bench::raced, this, &RacePage::replay);
    connect(&workspace.bench, &Bench::outdated, this, &RacePage::outdate);
    connect(&workspace.preview, &Preview::changed, this, &RacePage::leave);
    list_sweeps();
}

void RacePage::list_sweeps() {
    const recipe::Recipe& recipe = workspace_.document.steps().recipe();
    sweeps_ = bench::sweeps_of(recipe);
    const QString chosen = choice_->currentData().toString();
    choice_->clear();
    for (const bench::Sweep& sweep : sweeps_) {
        const recipe::Step& step = recipe[sweep.step];
        choice_->addItem(tr("%1: %2").arg(title_of(step), ParamControl::title_of(step.param(sweep.param))),
                         to_qt(step.id + ' ' + sweep.param));
    }
    choice_->setCurrentIndex(std::max(0, choice_->findData(chosen)));
}

void RacePage::start() {
    if (sweeps_.empty()) {
        Q_EMIT workspace_.bench.gave_up(tr("Add a step that has a slider."));
        return;
    }
    leave(); // Its painting would slow what is being timed.
    // The replay keeps all its pictures.
    const QSize size = (canvas_.size() * devicePixelRatio()).boundedTo({1500, 1000}).expandedTo({64, 64});
    workspace_.bench.race(sweeps_.at(choice_->currentIndex()), {size.width(), size.height()});
}

void RacePage::leave() {
    view_->stop();
}

void RacePage::replay(const bench::Race& race, const bench::Report& report) {
    view_->play(race, gpu_word(report));
    verdict_->setText(
        tr("%1 with its copies: %2").arg(gpu_word(report), speedup_text(report.rows.front().end_to_end_speedup())));
    set_report(report);
}

} // namespace lorikeet::ui
