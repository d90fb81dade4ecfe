#include "ui/editor/step_card.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/file_dialogs.hpp"
#include "ui/common/icons.hpp"
#include "ui/common/theme.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/curve_editor.hpp"
#include "ui/editor/param_control.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDesktopServices>
#include <QFormLayout>
#include <QMouseEvent>
#include <QPainter>
#include <QTabBar>
#include <QUrl>

namespace lorikeet::ui {
using filters::ParamType;
using filters::Role;

StepCard::StepCard(Workspace& workspace, const recipe::Step& step)
    : workspace_(workspace), steps_(workspace.document.steps()), id_(step.id), filter_(step.filter()),
      params_(step.params()), enabled_(new QCheckBox), title_(emphasised(make_label({}, "title"))),
      remark_(make_hint({}, "remark")), problem_(make_label({}, "problem")) {
    described(this, to_qt(id_), title_of(step));
    problem_->setWordWrap(true);
    problem_->setTextInteractionFlags(Qt::TextSelectableByMouse);
    problem_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    set_text_color(*problem_, colors::error);

    auto* const body = new QWidget;
    setLayout(column({make_head(*body), remark_, body, problem_}, 6));
    auto* const form = new QFormLayout(body);
    form->setContentsMargins(4, 0, 2, 2);
    form->setVerticalSpacing(4);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    if (filter_.param_with(Role::curve) != nullptr) {
        add_curves(*form);
    }
    if (const std::shared_ptr<CanvasTool> tool = make_canvas_tool(filter_)) {
        add_tool(*form, tool);
    }
    for (const filters::Param& param : params_) {
        if (param.role != Role::curve && param.role != Role::spots && param.role != Role::spot_sources) {
            add_control(*form, param);
        }
    }
    if (step.takes_mask()) {
        add_mask_choice(*form);
    }
    // The Basic panel shows its main settings already.
    if (recipe::is_adjusted(steps_.recipe(), step)) {
        findChild<QToolButton*>("fold")->click();
    }
}

QLayout* StepCard::make_head(QWidget& body) {
    QToolButton* const fold = make_tool("unfolded", "fold", tr("Show or hide the settings"));
    connect(fold, &QToolButton::clicked, &body, [fold, &body] {
        body.setHidden(!body.isHidden());
        fold->setIcon(icon(body.isHidden() ? "next" : "unfolded"));
    });
    described(enabled_, "enabled", tr("Use this step"), tr("Switch this step on or off"));
    connect(enabled_, &QCheckBox::clicked, this, [this](bool on) { steps_.set_enabled(id_, on); });
    title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    title_->setCursor(Qt::OpenHandCursor);
    title_->setToolTip(plain_tip(translated(filter_.help) + '\n' + tr("Drag to change the order.")));
    QToolButton* const remove = make_tool("remove", "remove", tr("Remove this step"));
    connect(remove, &QToolButton::clicked, this, [this] { steps_.remove(id_); });
    QLayout* const head = row({fold, enabled_, {title_, 1}, make_menu_button(), remove});
    head->setSpacing(2);
    return head;
}

QToolButton* StepCard::make_menu_button() {
    auto* const menu = new QMenu(this);
    add_action(*menu, "reset", tr("&Reset"), [this] { steps_.reset(id_); });
    add_action(*menu, "duplicate", tr("&Duplicate"), [this] { steps_.duplicate(id_); });
    add_action(*menu, "move-up", tr("Move &Up"), [this] { move_by(-1); });
    add_action(*menu, "move-down", tr("Move Do&wn"), [this] { move_by(1); });
    if (filter_.param_with(Role::source_code) != nullptr) {
        add_action(*menu, "edit-kernel", tr("&Edit the Code"), [this] {
            const recipe::Step& step = steps_.recipe().at(steps_.index_of(id_).value_or(SIZE_MAX));
            QDesktopServices::openUrl(QUrl::fromLocalFile(to_qt(step.settings().text("file"))));
        });
    }
    QToolButton* const button = make_tool("more", "more", tr("Reset, duplicate or move this step"));
    connect(button, &QToolButton::clicked, menu,
            [=] { menu->popup(button->mapToGlobal(button->rect().bottomLeft())); });
    return button;
}

void StepCard::move_by(int places) {
    steps_.move(id_, std::max(0, int(steps_.index_of(id_).value_or(0)) + places));
}

void StepCard::add_control(QFormLayout& form, const filters::Param& param) {
    auto* const control = controls_.emplace_back(new ParamControl(param));
    connect(control, &ParamControl::edited, this, [=, this](const filters::Value& value) { set(param, value); });
    connect(control, &ParamControl::gesture_ended, &steps_, &StepStack::end_gesture);
    connect(control, &ParamControl::file_wanted, this, [this] {
        ask_for_step_file(window(), filter_,
                          [&files = workspace_.step_files, id = id_](const std::filesystem::path& file) {
                              files.change_file(id, file);
                          });
    });
    if (param.type == ParamType::boolean) {
        form.addRow(control);
        return;
    }
    QLabel* const label = make_label(fontMetrics().elidedText(ParamControl::title_of(param), Qt::ElideRight, 110));
    label->setMinimumWidth(fontMetrics().horizontalAdvance("Saturation"));
    label->setToolTip(plain_tip(translated(param.help)));
    form.addRow(label, control);
}

void StepCard::add_curves(QFormLayout& form) {
    auto* const tabs = described(new QTabBar, "channel", tr("Channel"));
    for (const QString& name : {tr("All"), tr("Red"), tr("Green"), tr("Blue")}) {
        tabs->addTab(name);
    }
    tabs->setDrawBase(false);
    curves_ = new CurveEditor;
    connect(tabs, &QTabBar::currentChanged, curves_, &CurveEditor::choose_channel);
    connect(curves_, &CurveEditor::gesture_ended, &steps_, &StepStack::end_gesture);
    connect(curves_, &CurveEditor::edited, this,
            [this](const std::string& channel, const filters::Value& points) { set({.name = channel}, points); });
    form.addRow(tabs);
    form.addRow(curves_);
}

void StepCard::add_tool(QFormLayout& form, const std::shared_ptr<CanvasTool>& tool) {
    Preview& preview = workspace_.preview;
    QPushButton* const button = make_button(tool->description().label, "tool", {}, [&preview, tool, id = id_] {
        preview.use_tool(preview.tool().step == id ? ActiveTool() : ActiveTool{tool, id});
    });
    button->setIcon(icon(tool->description().symbol));
    button->setCheckable(true);
    connect(&preview, &Preview::changed, button,
            [&preview, button, id = id_] { button->setChecked(preview.tool().step == id); });
    form.addRow(button);
}

void StepCard::add_mask_choice(QFormLayout& form) {
    mask_ = described(new QComboBox, "step-mask", tr("Mask"), tr("Where this step applies"));
    mask_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    mask_->setFocusPolicy(Qt::StrongFocus);
    connect(mask_, &QComboBox::activated, this,
            [this](int index) { steps_.set_mask(id_, index > 0 ? mask_->itemText(index).toStdString() : ""); });
    form.addRow(mask_label_ = make_label(tr("Mask")), mask_);
}

void StepCard::show_mask(const recipe::Step& step) {
    QStringList names{tr("The whole photo")};
    for (const recipe::Step& other : steps_.recipe()) {
        if (const QString name = to_qt(other.masking().name); !name.isEmpty() && names.lastIndexOf(name) < 1) {
            names << name;
        }
    }
    if (mask_->property("names") != names) {
        mask_->setProperty("names", names);
        mask_->clear();
        mask_->addItems(names);
        mask_->setHidden(names.size() == 1);
        mask_label_->setHidden(names.size() == 1);
    }
    mask_->setCurrentIndex(std::max(0, int(names.lastIndexOf(to_qt(step.masking().name)))));
}

void StepCard::set(const filters::Param& param, const filters::Value& value) {
    try {
        const bool is_typed = param.type == ParamType::list;
        steps_.set(id_, {{param.name, is_typed ? filters::parse_value(param, std::get<std::string>(value)) : value}});
    } catch (const UsageError& error) {
        if (const std::optional<std::size_t> index = steps_.index_of(id_)) {
            show_step(steps_.recipe()[*index]);
        }
        show_problem(to_qt(error.what()));
    }
}

bool StepCard::suits(const recipe::Step& step) const {
    return step.id == id_ && &step.filter() == &filter_ && step.params() == params_;
}

void StepCard::show_step(const recipe::Step& step) {
    enabled_->setChecked(step.enabled);
    if (const QString title = title_of(step); title != accessibleName() || title_->text().isEmpty()) {
        setAccessibleName(title);
        title_->setText(fontMetrics().elidedText(title, Qt::ElideMiddle, 180));
    }
    title_->setEnabled(step.enabled);
    for (ParamControl* const control : controls_) {
        control->show_value(step.settings().at(control->param().name));
    }
    if (mask_ != nullptr) {
        show_mask(step);
    }
    if (curves_ != nullptr) {
        curves_->show_settings(step.settings());
    }
    remark_->setText(remark_on(step));
    remark_->setHidden(remark_->text().isEmpty());
    const QString problem = workspace_.step_files.problem_of(step);
    show_problem(problem.isEmpty() ? problem : problem + '\n' + tr("The last version that worked is in use."));
}

QString StepCard::remark_on(const recipe::Step& step) const {
    const io::Photo* const photo = workspace_.document.photo();
    if (photo != nullptr && filter_.develops && !photo->picture.sensor) {
        return tr("This photo has no RAW data, so the step does nothing.");
    }
    if (photo == nullptr || filter_.remark == nullptr) {
        return {};
    }
    const QString text = to_qt(filter_.remark({{step.settings()}, render::placement_after({}, photo->picture)}).text);
    return text.left(1).toUpper() + text.mid(1);
}

void StepCard::show_problem(const QString& problem) {
    problem_->setText(problem);
    problem_->setVisible(!problem.isEmpty());
}

void StepCard::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(is_held_ ? QPen(palette().highlight(), 2) : Qt::NoPen);
    painter.setBrush(palette().alternateBase());
    painter.drawRoundedRect(QRectF(rect()).adjusted(1, 1, -1, -1), 6, 6);
}

void StepCard::mousePressEvent(QMouseEvent* event) {
    is_held_ = event->button() == Qt::LeftButton && event->position().y() <= title_->geometry().bottom() + 4;
    update();
}

void StepCard::mouseMoveEvent(QMouseEvent* event) {
    if (is_held_) {
        Q_EMIT dragged(event->globalPosition().toPoint());
    }
}

void StepCard::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (std::exchange(is_held_, false)) {
        update();
        Q_EMIT dropped();
    }
}

} // namespace lorikeet::ui
