#include "ui/editor/param_control.hpp"

#include "engine/core/text/text.hpp"
#include "ui/common/widgets.hpp"
#include "ui/editor/number_field.hpp"
#include "ui/editor/slider_scale.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QEvent>
#include <QLineEdit>
#include <QSlider>

namespace lorikeet::ui {
using filters::ParamType;
using filters::Value;
namespace {

/// The wheel always scrolls the panel.
template <class Control>
class Calm : public Control {
public:
    template <class... Arguments>
    explicit Calm(const Arguments&... arguments) : Control(arguments...) {
        this->setFocusPolicy(Qt::StrongFocus);
    }

protected:
    bool event(QEvent* event) override {
        if (event->type() == QEvent::Wheel) {
            event->ignore();
            return false;
        }
        return Control::event(event);
    }
};

class ResettingSlider : public Calm<QSlider> {
public:
    explicit ResettingSlider(std::function<void()> reset) : Calm(Qt::Horizontal), reset_(std::move(reset)) {}

protected:
    void mouseDoubleClickEvent(QMouseEvent* /*event*/) override { reset_(); }

private:
    std::function<void()> reset_;
};

} // namespace

ParamControl::ParamControl(filters::Param param, std::optional<std::pair<double, double>> span)
    : param_(std::move(param)), span_(span.value_or(std::pair(param_.min, param_.max))) {
    setLayout(row({}));
    switch (param_.type) {
    case ParamType::number:
    case ParamType::integer:
        param_.unit == filters::ratio_unit ? add_ratio() : add_number();
        break;
    case ParamType::boolean:
        add_boolean();
        break;
    case ParamType::choice:
        add_choice();
        break;
    case ParamType::list:
    case ParamType::text:
        add_line();
        break;
    case ParamType::file:
        add_file();
        break;
    }
}

QString ParamControl::title_of(const filters::Param& param) {
    const QString words = to_qt(param.name).replace('-', ' ').replace('_', ' ');
    return translated((words.left(1).toUpper() + words.mid(1)).toStdString());
}

void ParamControl::show_value(const Value& value) {
    const QSignalBlocker quiet(this);
    show_(value);
}

template <class Widget>
Widget* ParamControl::add(Widget* widget, int stretch) {
    dynamic_cast<QBoxLayout&>(*layout()).addWidget(widget, stretch);
    return described(widget, to_qt(param_.name), title_of(param_), translated(param_.help));
}

void ParamControl::commit(const Value& value) {
    Q_EMIT gesture_ended();
    Q_EMIT edited(value);
    Q_EMIT gesture_ended();
}

void ParamControl::add_number() {
    filters::Param spanned = param_;
    std::tie(spanned.min, spanned.max) = span_;
    const SliderScale scale(spanned);
    // Places in a picture, and seeds, range too widely for a slider.
    auto* const slider = add(new ResettingSlider([this] { commit(resting_value()); }));
    slider->setHidden(param_.max - param_.min > 100'000);
    slider->setRange(0, scale.positions());
    slider->setPageStep(std::max(1, scale.positions() / 20));
    auto* const field = add(new Calm<NumberField>(param_), slider->isHidden() ? 1 : 0);
    field->setSingleStep(scale.step());
    if (!slider->isHidden()) {
        field->setFixedWidth(field->fontMetrics().horizontalAdvance("-00.00 EV") + 8);
        field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    }
    show_ = [=, this](const Value& value) {
        const double number = std::get<double>(value);
        if (!slider->isSliderDown() && std::abs(scale.value(slider->value()) - number) > scale.step() / 2) {
            slider->setValue(scale.position(std::clamp(number, span_.first, span_.second)));
        }
        field->setValue(number);
    };
    connect(slider, &QSlider::valueChanged, this, [=, this](int position) { Q_EMIT edited(scale.value(position)); });
    connect(slider, &QSlider::sliderPressed, this, &ParamControl::gesture_ended);
    connect(slider, &QSlider::sliderReleased, this, &ParamControl::gesture_ended);
    connect(field, &QDoubleSpinBox::valueChanged, this, &ParamControl::commit);
}

void ParamControl::add_ratio() {
    auto* const box = described(new Calm<QComboBox>(), "ratios", tr("Common ratios"));
    layout()->addWidget(box);
    box->addItem(tr("Free"), 0.0);
    for (const auto& [across, down] :
         {std::pair(1, 1), {3, 2}, {4, 3}, {5, 4}, {7, 5}, {16, 9}, {2, 3}, {3, 4}, {4, 5}, {5, 7}, {9, 16}}) {
        box->addItem(QString("%1:%2").arg(across).arg(down), double(across) / down);
    }
    box->setPlaceholderText(tr("Other"));
    auto* const field = add(new Calm<NumberField>(param_));
    field->setSingleStep(0.01);
    show_ = [=](const Value& value) {
        const double ratio = std::get<double>(value);
        int found = box->count() - 1;
        while (found >= 0 && std::abs(box->itemData(found).toDouble() - ratio) > 1e-5) {
            --found;
        }
        box->setCurrentIndex(found);
        field->setValue(ratio);
    };
    connect(box, &QComboBox::activated, this, [=, this] { commit(box->currentData().toDouble()); });
    connect(field, &QDoubleSpinBox::valueChanged, this, &ParamControl::commit);
}

void ParamControl::add_boolean() {
    auto* const box = add(new QCheckBox(title_of(param_)));
    show_ = [box](const Value& value) { box->setChecked(std::get<bool>(value)); };
    connect(box, &QCheckBox::toggled, this, &ParamControl::commit);
}

void ParamControl::add_choice() {
    auto* const box = add(new Calm<QComboBox>());
    for (const std::string& choice : param_.choices) {
        box->addItem(translated(choice), to_qt(choice));
    }
    show_ = [box](const Value& value) { box->setCurrentIndex(box->findData(to_qt(std::get<std::string>(value)))); };
    connect(box, &QComboBox::currentIndexChanged, this,
            [=, this] { commit(box->currentData().toString().toStdString()); });
}

void ParamControl::add_line() {
    auto* const field = add(new QLineEdit);
    show_ = [field](const Value& value) {
        if (const QString text = to_qt(filters::to_text(value)); text != field->text()) {
            field->setText(text);
        }
    };
    if (param_.type == ParamType::text) {
        connect(field, &QLineEdit::textEdited, this,
                [this](const QString& text) { Q_EMIT edited(text.toStdString()); });
    }
    connect(field, &QLineEdit::editingFinished, this, [=, this] { commit(field->text().toStdString()); });
}

void ParamControl::add_file() {
    auto* const button = add(new QPushButton);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    show_ = [button](const Value& value) {
        const std::filesystem::path file = to_path(std::get<std::string>(value));
        const QString name = button->fontMetrics().elidedText(path_text(file.filename()), Qt::ElideMiddle, 170);
        button->setText(file.empty() ? tr("Choose…") : without_mnemonic(name));
    };
    connect(button, &QPushButton::clicked, this, &ParamControl::file_wanted);
}

} // namespace lorikeet::ui
