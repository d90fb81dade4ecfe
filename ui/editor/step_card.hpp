#pragma once

#include "ui/shell/state/workspace.hpp"

#include <QFrame>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QToolButton;

namespace lorikeet::ui {

class CurveEditor;
class ParamControl;

/// One step: its switch, its menu and a control for each of its settings.
class StepCard : public QFrame {
    Q_OBJECT

public:
    StepCard(Workspace& workspace, const recipe::Step& step);

    /// Whether it has the controls for this step.
    [[nodiscard]] bool suits(const recipe::Step& step) const;
    void show_step(const recipe::Step& step);

Q_SIGNALS:
    /// By its head, to this place on the screen.
    void dragged(QPoint global);
    void dropped();

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QLayout* make_head(QWidget& body);
    QToolButton* make_menu_button();
    void add_control(QFormLayout& form, const filters::Param& param);
    void add_curves(QFormLayout& form);
    void add_tool(QFormLayout& form, const std::shared_ptr<CanvasTool>& tool);
    void add_mask_choice(QFormLayout& form);
    void show_mask(const recipe::Step& step);
    void move_by(int places);
    void set(const filters::Param& param, const filters::Value& value);
    [[nodiscard]] QString remark_on(const recipe::Step& step) const;
    void show_problem(const QString& problem);

    Workspace& workspace_;
    StepStack& steps_;
    std::string id_;
    const filters::Filter& filter_;
    std::vector<filters::Param> params_;
    QCheckBox* enabled_;
    QLabel* title_;
    QLabel* remark_;
    QLabel* problem_;
    std::vector<ParamControl*> controls_;
    CurveEditor* curves_ = nullptr;
    /// Null if the step takes no mask.
    QComboBox* mask_ = nullptr;
    QLabel* mask_label_ = nullptr;
    bool is_held_ = false;
};

} // namespace lorikeet::ui
