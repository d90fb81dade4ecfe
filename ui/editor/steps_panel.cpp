#include "ui/editor/steps_panel.hpp"

#include "ui/common/widgets.hpp"
#include "ui/editor/basic_panel.hpp"
#include "ui/editor/step_card.hpp"

#include <QCoreApplication>

namespace lorikeet::ui {

StepsPanel::StepsPanel(Workspace& workspace)
    : workspace_(workspace), list_(column({})),
      hint_(make_hint(tr("Click a filter to add a step, or drop a preset, a .cube, a .glsl or an .onnx file."))) {
    described(this, "steps", tr("Steps"));
    setWidgetResizable(true);
    setFrameShape(QFrame::NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setMinimumWidth(fontMetrics().averageCharWidth() * 30 + 100);
    hint_->setAlignment(Qt::AlignCenter);
    hint_->setMargin(10);
    list_->setSpacing(4);
    auto* const page = new QWidget;
    page->setLayout(column({new BasicPanel(workspace), list_, hint_, {}}));
    marker_ = new QWidget(page);
    marker_->setAutoFillBackground(true);
    marker_->setBackgroundRole(QPalette::Highlight);
    marker_->hide();
    setWidget(page);
    connect(&workspace.document.steps(), &StepStack::changed, this, &StepsPanel::show_steps);
    connect(&workspace.document, &Document::opened, this, &StepsPanel::show_steps);
    connect(&workspace.document.steps(), &StepStack::added, this, &StepsPanel::reveal);
    connect(&workspace.masks, &MaskEditor::mask_chosen, this, [this] { ensureVisible(0, 0); });
    connect(&workspace.step_files, &StepFiles::problems_changed, this, &StepsPanel::show_steps);
    show_steps();
}

void StepsPanel::show_steps() {
    // Cards stay as long as they can: one of them may have a slider under the mouse.
    std::vector<StepCard*> spare = std::exchange(cards_, {});
    for (const recipe::Step& step : workspace_.document.steps().recipe()) {
        const auto found = std::ranges::find_if(spare, [&](const StepCard* card) { return card->suits(step); });
        StepCard* const card = found != spare.end() ? *found : make_card(step);
        std::erase(spare, card);
        if (list_->indexOf(card) != std::ssize(cards_)) {
            list_->removeWidget(card);
            list_->insertWidget(int(cards_.size()), card);
        }
        cards_.push_back(card);
        card->show_step(step);
    }
    for (StepCard* const card : spare) {
        card->hide();
        list_->removeWidget(card);
        card->deleteLater();
    }
    hint_->setVisible(cards_.size() < 2);
}

StepCard* StepsPanel::make_card(const recipe::Step& step) {
    auto* const card = new StepCard(workspace_, step);
    connect(card, &StepCard::dragged, this, [this, card](QPoint global) { drag(*card, global); });
    connect(card, &StepCard::dropped, this, [this, id = step.id] {
        marker_->hide();
        if (const std::optional<std::size_t> index = std::exchange(landing_, {})) {
            workspace_.document.steps().move(id, *index);
        }
    });
    return card;
}

void StepsPanel::drag(StepCard& card, QPoint global) {
    const int y = widget()->mapFromGlobal(global).y();
    std::size_t index = 0;
    int line = list_->geometry().top();
    for (const StepCard* const other : cards_) {
        if (other != &card && other->geometry().center().y() < y) {
            ++index;
            line = other->geometry().bottom() + 1;
        }
    }
    landing_ = index;
    marker_->setGeometry(0, line, widget()->width(), 3);
    marker_->show();
    marker_->raise();
    ensureVisible(0, y, 0, 20);
}

void StepsPanel::reveal(const std::string& id) {
    // Once the layout has given it a place.
    QTimer::singleShot(30, this, [this, id] {
        if (const std::optional<std::size_t> index = workspace_.document.steps().index_of(id)) {
            // On a busy computer the timer can come first. The page is laid out, and then the area around it.
            QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
            QCoreApplication::sendPostedEvents(this, QEvent::LayoutRequest);
            ensureWidgetVisible(cards_.at(*index), 0, 0);
        }
    });
}

} // namespace lorikeet::ui
