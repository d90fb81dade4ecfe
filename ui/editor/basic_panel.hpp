#pragma once

#include "ui/shell/state/workspace.hpp"

#include <QWidget>

class QLabel;

namespace lorikeet::ui {

class ParamControl;

/// The everyday adjustments, and the tools that go with them. The sliders are for the chosen mask, if there is one.
/// All that it does, it does to ordinary steps.
class BasicPanel : public QWidget {
    Q_OBJECT

public:
    explicit BasicPanel(Workspace& workspace);

private:
    /// For the first filter that has a setting in this role.
    QWidget* make_tool_button(filters::Role role, const QString& name, const QString& title);
    /// Says which mask the sliders are for.
    QWidget* make_banner();
    void use_tool(const filters::Filter& filter);
    void show_values();

    Workspace& workspace_;
    QLabel* mask_name_;
    QWidget* banner_;
    std::vector<std::pair<const recipe::Adjustment*, ParamControl*>> controls_;
};

} // namespace lorikeet::ui
