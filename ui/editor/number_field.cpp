#include "ui/editor/number_field.hpp"

#include "engine/core/error.hpp"
#include "ui/common/state/qt_text.hpp"

namespace lorikeet::ui {

NumberField::NumberField(filters::Param param) : param_(std::move(param)) {
    setDecimals(param_.type == filters::ParamType::integer ? 0 : 6);
    setRange(param_.min, param_.max);
    if (!param_.unit.empty() && param_.unit != filters::ratio_unit) {
        setSuffix((param_.unit == "°" ? "" : " ") + to_qt(param_.unit));
    }
    if (param_.may_be_automatic()) {
        setSpecialValueText(param_.role == filters::Role::camera_temperature
                                ? QCoreApplication::translate("NumberField", "As shot")
                                : QCoreApplication::translate("NumberField", "Auto"));
    }
    setKeyboardTracking(false);
    setAlignment(Qt::AlignRight);
}

QString NumberField::textFromValue(double value) const {
    return QString::number(value, 'f', QLocale::FloatingPointShortest).replace('.', locale().decimalPoint());
}

std::optional<double> NumberField::parse(QString text) const {
    text.remove(suffix().trimmed()).replace(locale().decimalPoint(), ".");
    try {
        return std::get<double>(filters::parse_value(param_, text.toStdString()));
    } catch (const UsageError&) {
        return std::nullopt;
    }
}

double NumberField::valueFromText(const QString& text) const {
    return parse(text).value_or(value());
}

QValidator::State NumberField::validate(QString& text, int& /*position*/) const {
    return parse(text) ? QValidator::Acceptable : QValidator::Intermediate;
}

} // namespace lorikeet::ui
