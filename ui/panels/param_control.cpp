#include "ui/panels/param_control.hpp"

#include "engine/core/text.hpp"
#include "ui/qt_text.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLineEdit>
#include <QPushButton>
#include <QSlider>

namespace lorikeet::ui {
using filters::Param;
using filters::ParamType;
using filters::Value;
namespace {

/// Between a slider's positions and a setting's values.
class SliderScale {
public:
    explicit SliderScale(const Param& param) : min_(param.min), span_(param.max - param.min) {
        const bool whole = param.type == ParamType::integer || span_ > 300;
        step_ = whole ? 1 : std::pow(10, std::floor(std::log10(span_ / 100)));
        // Sizes run far past their usual values, which get most of the track.
        curved_ =
            param.min >= 0 && param.max > 50 * std::max(std::get<double>(param.initial), 1.0) && param.unit != "°";
        step_ = curved_ && !whole ? std::min(step_, 0.1) : step_;
        positions_ = curved_ ? 1000 : int(std::min(std::round(span_ / step_), 10'000.0));
    }

    [[nodiscard]] int positions() const { return positions_; }
    [[nodiscard]] double step() const { return step_; }
    [[nodiscard]] int position(double value) const {
        return int(std::lround(std::pow((value - min_) / span_, curved_ ? 1 / 3.0 : 1) * positions_));
    }
    [[nodiscard]] double value(int position) const {
        return min_ + std::round(std::pow(double(position) / positions_, curved_ ? 3 : 1) * span_ / step_) * step_;
    }

private:
    double min_;
    double span_;
    double step_ = 1;
    int positions_ = 1;
    bool curved_ = false;
};

template <class Widget>
Widget* named(Widget* widget, const Param& param) {
    widget->setObjectName(to_qt(param.name));
    widget->setAccessibleName(to_qt(param.name));
    return widget;
}

QWidget* number_control(const Param& param, double value, const OnEdit& on_edit) {
    const SliderScale scale(param);
    auto* const slider = named(new QSlider(Qt::Horizontal), param);
    slider->setRange(0, scale.positions());
    slider->setPageStep(std::max(1, scale.positions() / 20));
    slider->setValue(scale.position(value));
    auto* const field = named(new QDoubleSpinBox, param);
    field->setDecimals(param.type == ParamType::integer ? 0 : 1 - int(std::floor(std::log10(scale.step()))));
    field->setRange(param.min, param.max);
    field->setSingleStep(scale.step());
    field->setSuffix(param.unit.empty() || param.unit == "°" ? to_qt(param.unit) : " " + to_qt(param.unit));
    field->setKeyboardTracking(false);
    field->setAlignment(Qt::AlignRight);
    field->setFixedWidth(field->fontMetrics().horizontalAdvance("000000 px000"));
    field->setValue(value);
    QObject::connect(slider, &QSlider::valueChanged, field, [=](int position) {
        const QSignalBlocker quiet(field);
        field->setValue(scale.value(position));
        on_edit(field->value());
    });
    QObject::connect(field, &QDoubleSpinBox::valueChanged, slider, [=](double typed) {
        const QSignalBlocker quiet(slider);
        slider->setValue(scale.position(typed));
        on_edit(typed);
    });

    auto* const row = new QWidget;
    auto* const layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->addWidget(slider, 1);
    layout->addWidget(field);
    return row;
}

QWidget* file_control(const Param& param, const std::string& value, const OnEdit& on_edit) {
    const QString name = path_text(to_path(value).filename()).replace("&", "&&");
    auto* const button = named(new QPushButton(value.empty() ? QObject::tr("Choose…") : name), param);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QObject::connect(button, &QPushButton::clicked, button, [=] {
        const QString file = QFileDialog::getOpenFileName(button, to_qt(param.help), to_qt(value));
        if (!file.isEmpty()) {
            on_edit(file.toStdString());
        }
    });
    return button;
}

} // namespace

QWidget* make_control(const Param& param, const Value& value, const OnEdit& on_edit) {
    switch (param.type) {
    case ParamType::number:
    case ParamType::integer:
        return number_control(param, std::get<double>(value), on_edit);
    case ParamType::boolean: {
        auto* const box = named(new QCheckBox, param);
        box->setChecked(std::get<bool>(value));
        QObject::connect(box, &QCheckBox::toggled, box, on_edit);
        return box;
    }
    case ParamType::choice: {
        auto* const box = named(new QComboBox, param);
        for (const std::string& choice : param.choices) {
            box->addItem(to_qt(choice));
        }
        box->setCurrentText(to_qt(std::get<std::string>(value)));
        QObject::connect(box, &QComboBox::currentTextChanged, box,
                         [=](const QString& text) { on_edit(text.toStdString()); });
        return box;
    }
    case ParamType::list: {
        auto* const field = named(new QLineEdit(to_qt(filters::to_text(value))), param);
        QObject::connect(field, &QLineEdit::editingFinished, field, [=] { on_edit(field->text().toStdString()); });
        return field;
    }
    case ParamType::file:
        break;
    }
    return file_control(param, std::get<std::string>(value), on_edit);
}

} // namespace lorikeet::ui
