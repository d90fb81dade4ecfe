#pragma once

#include "engine/filters/param.hpp"

#include <QWidget>

#include <functional>

namespace lorikeet::ui {

using OnEdit = std::function<void(const filters::Value&)>;

/// The control that suits a setting's type. The widget that takes the input has the setting's name as its object
/// name. A list is reported as the text that was typed.
QWidget* make_control(const filters::Param& param, const filters::Value& value, const OnEdit& on_edit);

} // namespace lorikeet::ui
