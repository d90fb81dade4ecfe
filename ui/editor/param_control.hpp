#pragma once

#include "engine/filters/param.hpp"

#include <QWidget>

namespace lorikeet::ui {

/// The widgets for one setting, as its descriptor asks for them.
class ParamControl : public QWidget {
    Q_OBJECT

public:
    /// `span` is that of a slider, if it is to be narrower than what can be typed.
    explicit ParamControl(filters::Param param, std::optional<std::pair<double, double>> span = {});

    [[nodiscard]] const filters::Param& param() const { return param_; }
    /// Emits nothing.
    void show_value(const filters::Value& value);

    /// "output-black" is "Output black".
    static QString title_of(const filters::Param& param);

    /// What a double-click on its slider sets.
    std::function<filters::Value()> resting_value = [this] { return param_.neutral.value_or(param_.initial); };

Q_SIGNALS:
    /// A list comes as it was typed.
    void edited(const lorikeet::filters::Value& value);
    /// The edits so far are one thing to undo.
    void gesture_ended();
    void file_wanted();

private:
    template <class Widget>
    Widget* add(Widget* widget, int stretch = 1);
    void commit(const filters::Value& value);

    void add_number();
    void add_ratio();
    void add_boolean();
    void add_choice();
    void add_line();
    void add_file();

    filters::Param param_;
    std::pair<double, double> span_;
    std::function<void(const filters::Value&)> show_;
};

} // namespace lorikeet::ui
