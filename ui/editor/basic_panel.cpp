#include "ui/editor/basic_panel.hpp"

#include "engine/recipe/development.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/param_control.hpp"

#include <QFormLayout>

namespace lorikeet::ui {
using filters::Role;

BasicPanel::BasicPanel(Workspace& workspace)
    : workspace_(workspace), mask_name_(emphasised(make_label({}, "basic-mask"))), banner_(make_banner()) {
    described(this, "basic", tr("Basic"));
    StepStack& steps = workspace.document.steps();
    auto* const form = new QFormLayout;
    form->setVerticalSpacing(2);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const recipe::Adjustment& adjustment : recipe::adjustments()) {
        filters::Param param = adjustment.param();
        param.name = adjustment.title;
        auto* const control = new ParamControl(param, std::pair(adjustment.least, adjustment.most));
        connect(control, &ParamControl::edited, this,
                [&](const filters::Value& value) { workspace.masks.adjust(adjustment, std::get<double>(value)); });
        control->resting_value = [&] { return adjustment.resting_value(steps.recipe(), workspace.masks.target()); };
        connect(control, &ParamControl::gesture_ended, &steps, &StepStack::end_gesture);
        QLabel* const label = make_label(translated(adjustment.title));
        label->setToolTip(plain_tip(translated(param.help) + '\n' + tr("A double-click on the slider resets it.")));
        form->addRow(label, control);
        controls_.emplace_back(&adjustment, control);
    }
    QPushButton* const automatic =
        make_button(tr("Auto"), "auto", tr("Set exposure, tones and vibrance for this photo (Ctrl+U)"), [&] {
            workspace.masks.choose({}); // It is for the whole photo.
            workspace.auto_adjuster.start();
        });
    automatic->setFixedWidth(fontMetrics().horizontalAdvance(automatic->text()) + 24);
    QToolButton* const masks = make_tool("mask", "show-masks", tr("Masks: change a part of the photo (M)"));
    connect(masks, &QToolButton::clicked, &workspace, &Workspace::masks_wanted);
    setLayout(
        column({row({emphasised(make_label(tr("Basic"))),
                     {},
                     masks,
                     make_tool_button(Role::spots, "heal", tr("Heal: remove spots (H)")),
                     make_tool_button(Role::temperature, "pick-white", tr("White balance: click something grey (W)")),
                     make_tool_button(Role::trims_corners, "straighten", tr("Straighten: draw along the horizon (S)")),
                     make_tool_button(Role::rectangle, "crop", tr("Crop (R)")),
                     automatic}),
                banner_, form},
               6));
    automatic->setShortcut(Qt::CTRL | Qt::Key_U);
    for (const auto& [name, key] : {std::pair("pick-white", Qt::Key_W),
                                    {"straighten", Qt::Key_S},
                                    {"crop", Qt::Key_R},
                                    {"heal", Qt::Key_H},
                                    {"show-masks", Qt::Key_M}}) {
        findChild<QToolButton*>(name)->setShortcut(key);
    }
    connect(&workspace.masks, &MaskEditor::changed, this, &BasicPanel::show_values);
    show_values();
}

QWidget* BasicPanel::make_banner() {
    auto* const banner = new QWidget;
    banner->setAutoFillBackground(true);
    banner->setBackgroundRole(QPalette::Highlight);
    mask_name_->setForegroundRole(QPalette::HighlightedText);
    mask_name_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    banner->setLayout(row({{mask_name_, 1},
                           make_button(tr("Done"), "leave-mask", tr("Back to the whole photo (Esc)"),
                                       [this] { workspace_.masks.choose({}); })},
                          3));
    return banner;
}

QWidget* BasicPanel::make_tool_button(Role role, const QString& name, const QString& title) {
    const filters::Filter& filter = *std::ranges::find_if(
        filters::registry(), [&](const filters::Filter& each) { return each.param_with(role) != nullptr; });
    QToolButton* const button = make_tool(make_canvas_tool(filter)->description().symbol, name, title);
    button->setCheckable(true);
    const auto is_in_use = [this, &filter] {
        const StepStack& steps = workspace_.document.steps();
        const std::optional<std::size_t> index = steps.index_of(workspace_.preview.tool().step);
        const filters::Filter* const used = index ? &steps.recipe()[*index].filter() : nullptr;
        return used == &filter ||
               (used != nullptr && used->develops && filter.param_with(Role::temperature) != nullptr);
    };
    connect(button, &QToolButton::clicked, this, [=, this, &filter] {
        is_in_use() ? workspace_.preview.use_tool({}) : use_tool(filter);
        button->setChecked(is_in_use());
    });
    connect(&workspace_.preview, &Preview::changed, button, [=] { button->setChecked(is_in_use()); });
    return button;
}

void BasicPanel::use_tool(const filters::Filter& filter) {
    StepStack& steps = workspace_.document.steps();
    recipe::Recipe recipe = steps.recipe();
    if (workspace_.document.photo() == nullptr || recipe.size() == recipe::max_steps) {
        return;
    }
    // White is picked where the sliders set it.
    if (const recipe::Step* const development = recipe::development_of(recipe);
        development != nullptr && workspace_.document.sensor() != nullptr &&
        filter.param_with(Role::temperature) != nullptr) {
        workspace_.preview.use_tool({make_canvas_tool(development->filter()), development->id});
        return;
    }
    const std::size_t index = recipe::find_or_add(recipe, filter);
    steps.replace(recipe, tr("Add %1").arg(translated(filter.title)));
    if (!recipe::is_adjusted(recipe, recipe[index])) {
        Q_EMIT steps.added(recipe[index].id); // Its card has the rest, such as the crop's ratios.
    }
    workspace_.preview.use_tool({make_canvas_tool(filter), recipe[index].id});
}

void BasicPanel::show_values() {
    const std::string& mask = workspace_.masks.chosen();
    banner_->setHidden(mask.empty());
    mask_name_->setText(' ' + tr("Only in the mask “%1”").arg(to_qt(mask)));
    for (const auto& [adjustment, control] : controls_) {
        control->show_value(adjustment->value_in(workspace_.document.steps().recipe(), workspace_.masks.target()));
    }
}

} // namespace lorikeet::ui
