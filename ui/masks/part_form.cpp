#include "ui/masks/part_form.hpp"

#include "ui/common/file_dialogs.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/param_control.hpp"

#include <QFormLayout>

namespace lorikeet::ui {
using filters::ParamType;

PartForm::PartForm(MaskEditor& editor) : editor_(editor) {
    described(this, "part", tr("Settings of the part"));
    setLayout(column({}));
}

void PartForm::show_part() {
    const recipe::MaskPart* const part = editor_.part();
    setVisible(part != nullptr);
    if (part == nullptr) {
        return;
    }
    if (std::vector<filters::Param> params = part->step.params(); params != params_) {
        params_ = std::move(params);
        make_controls(*part);
    }
    for (ParamControl* const control : controls_) {
        control->show_value(
            (is_of_brush(control->param()) ? editor_.brush() : part->step).settings().at(control->param().name));
    }
}

void PartForm::make_controls(const recipe::MaskPart& part) {
    if (page_ != nullptr) {
        page_->hide();
        page_->deleteLater();
    }
    controls_.clear();
    layout()->addWidget(page_ = new QWidget);
    auto* const form = new QFormLayout(page_);
    form->setContentsMargins({});
    form->setVerticalSpacing(3);
    form->setFieldGrowthPolicy(QFormLayout::AllNonFixedFieldsGrow);
    for (const filters::Param& param : params_) {
        if (param.role == filters::Role::place || param.type == ParamType::text) {
            continue;
        }
        auto* const control = controls_.emplace_back(new ParamControl(param));
        connect(control, &ParamControl::edited, this, [=, this](const filters::Value& value) { set(param, value); });
        connect(control, &ParamControl::gesture_ended, &editor_, &MaskEditor::end_gesture);
        connect(control, &ParamControl::file_wanted, this, [this, &kind = part.kind()] {
            ask_for_step_file(window(), kind, [&editor = editor_](const std::filesystem::path& file) {
                editor.end_gesture();
                editor.change_part(tr("Change File"),
                                   [&](recipe::MaskPart& own) { own.step = own.step.with_file(file); });
            });
        });
        if (param.type == ParamType::boolean) {
            form->addRow(control);
        } else {
            QLabel* const label = make_label(ParamControl::title_of(param));
            label->setToolTip(plain_tip(translated(param.help)));
            form->addRow(label, control);
        }
    }
}

bool PartForm::is_of_brush(const filters::Param& param) const {
    return editor_.part() != nullptr && editor_.part()->kind().input == filters::MaskInput::strokes &&
           !filters::is_common_to_masks(param);
}

void PartForm::set(const filters::Param& param, const filters::Value& value) {
    if (is_of_brush(param)) {
        editor_.set_brush(param.name, value);
        return;
    }
    editor_.change_part(tr("Change the Mask"), [&](recipe::MaskPart& part) {
        StepStack::Changes changes{{param.name, param.type == ParamType::list
                                                    ? filters::parse_value(param, std::get<std::string>(value))
                                                    : value}};
        // One end of a range pushes the other along.
        if (param.name == "low" || param.name == "high") {
            const double level = std::get<double>(value);
            changes.emplace_back(param.name == "low"
                                     ? std::pair("high", std::max(level, part.settings().number("high")))
                                     : std::pair("low", std::min(level, part.settings().number("low"))));
        }
        part.step.set(changes);
    });
}

} // namespace lorikeet::ui
