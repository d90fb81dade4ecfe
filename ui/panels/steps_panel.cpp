#include "ui/panels/steps_panel.hpp"

#include "engine/core/text.hpp"
#include "ui/panels/param_control.hpp"
#include "ui/qt_text.hpp"

#include <QCheckBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>

namespace lorikeet::ui {
using filters::Recipe;
using filters::Step;
namespace {

QString label_of(const filters::Param& param) {
    QString label = to_qt(param.name).replace('-', ' ').replace('_', ' ');
    return label.replace(0, 1, label.front().toUpper());
}

/// A kernel's file supplies its own help, which must not be taken for markup.
QString plain_tip(std::string_view text) {
    return "<qt>" + to_qt(text).toHtmlEscaped() + "</qt>";
}

} // namespace

StepsPanel::StepsPanel(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), add_menu_(new QMenu(tr("&Add Filter"), this)), scroll_(new QScrollArea) {
    std::map<filters::Category, QMenu*> categories;
    for (const filters::Filter& filter : filters::registry()) {
        QMenu*& menu = categories[filter.category];
        if (menu == nullptr) {
            menu = add_menu_->addMenu(to_qt(filters::category_name(filter.category)));
            menu->setToolTipsVisible(true);
        }
        QAction* const action = menu->addAction(to_qt(filter.title), this, [this, &filter] { add(filter); });
        action->setObjectName("add-" + to_qt(filter.name));
        action->setToolTip(plain_tip(filter.help));
    }
    auto* const add_button = new QPushButton(tr("Add Filter"));
    add_button->setMenu(add_menu_);
    scroll_->setWidgetResizable(true);
    scroll_->setFrameShape(QFrame::NoFrame);
    scroll_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* const layout = new QVBoxLayout(this);
    layout->addWidget(add_button);
    layout->addWidget(scroll_);
    connect(&document, &Document::recipe_replaced, this, &StepsPanel::rebuild);
    rebuild();
}

void StepsPanel::rebuild() {
    // One of the old controls may be the sender.
    if (QWidget* const old = scroll_->takeWidget()) {
        old->setEnabled(false);
        old->deleteLater();
    }
    auto* const list = new QWidget;
    auto* const layout = new QVBoxLayout(list);
    layout->setContentsMargins({});
    for (std::size_t index = 0; index < document_.recipe().size(); ++index) {
        layout->addWidget(make_editor(index));
    }
    layout->addStretch();
    scroll_->setWidget(list);
}

QWidget* StepsPanel::make_editor(std::size_t index) {
    const Step& step = document_.recipe()[index];
    auto* const editor = new QFrame;
    editor->setObjectName(to_qt(step.id));
    editor->setFrameShape(QFrame::StyledPanel);
    // Losing focus reports an edit, which must not reach the step that has taken this one's place.
    const auto is_current = [this, editor] { return scroll_->isAncestorOf(editor); };

    auto* const title = new QCheckBox(to_qt(step.filter().title));
    title->setChecked(step.enabled);
    title->setToolTip(plain_tip(step.filter().help));
    title->setStyleSheet("font-weight: bold");
    connect(title, &QCheckBox::toggled, this, [this, index](bool enabled) {
        Step changed = document_.recipe()[index];
        changed.enabled = enabled;
        document_.update_step(index, std::move(changed));
    });
    auto* const header = new QHBoxLayout;
    header->setSpacing(0);
    header->addWidget(title, 1);
    const auto add_tool = [&](const QString& symbol, const QString& name, bool enabled, auto change) {
        auto* const button = new QToolButton;
        button->setText(symbol);
        button->setToolTip(name);
        button->setAccessibleName(name);
        button->setAutoRaise(true);
        button->setEnabled(enabled);
        connect(button, &QToolButton::clicked, this, [this, change] { change_recipe(change); });
        header->addWidget(button);
    };
    add_tool("↑", tr("Move up"), index > 0, [index](Recipe& steps) { std::swap(steps[index], steps[index - 1]); });
    add_tool("↓", tr("Move down"), index + 1 < document_.recipe().size(),
             [index](Recipe& steps) { std::swap(steps[index], steps[index + 1]); });
    add_tool("×", tr("Remove"), true, [index](Recipe& steps) { steps.erase(steps.begin() + std::ptrdiff_t(index)); });

    auto* const form = new QFormLayout(editor);
    form->addRow(header);
    for (const filters::Param& param : step.params()) {
        QWidget* const control =
            make_control(param, step.settings().at(param.name), [=, this](const filters::Value& value) {
                if (is_current()) {
                    edit(index, param, value);
                }
            });
        control->setToolTip(plain_tip(param.help));
        auto* const label = new QLabel(label_of(param));
        label->setMinimumWidth(label->fontMetrics().horizontalAdvance("Saturation"));
        form->addRow(label, control);
    }
    return editor;
}

void StepsPanel::add(const filters::Filter& filter) {
    QString file;
    if (filter.load != nullptr && !filter.file_is_optional) {
        file = QFileDialog::getOpenFileName(this, tr("Choose the file for %1").arg(to_qt(filter.title)));
        if (file.isEmpty()) {
            return;
        }
    }
    change_recipe([&](Recipe& steps) { filters::append(steps, Step(filter, as_path(file))); });
    QTimer::singleShot(0, this, [this] { scroll_->ensureVisible(0, scroll_->widget()->height()); });
}

void StepsPanel::edit(std::size_t index, const filters::Param& param, const filters::Value& value) {
    if (param.type == filters::ParamType::file) {
        change_recipe(
            [&](Recipe& steps) { steps[index] = steps[index].with_file(to_path(std::get<std::string>(value))); });
        return;
    }
    try {
        Step step = document_.recipe()[index];
        const bool typed = param.type == filters::ParamType::list;
        step.set(param.name, typed ? filters::parse_value(param, std::get<std::string>(value)) : value);
        Q_EMIT edited();
        document_.update_step(index, std::move(step));
    } catch (const Error& error) {
        Q_EMIT failed(to_qt(error.what()));
    }
}

void StepsPanel::change_recipe(const std::function<void(Recipe&)>& change) {
    try {
        Recipe recipe = document_.recipe();
        change(recipe);
        document_.set_recipe(std::move(recipe));
    } catch (const Error& error) {
        Q_EMIT failed(to_qt(error.what()));
    }
}

} // namespace lorikeet::ui
