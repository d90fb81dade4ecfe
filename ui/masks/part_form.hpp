#pragma once

#include "ui/masks/state/mask_editor.hpp"

#include <QWidget>

namespace lorikeet::ui {

class ParamControl;

/// A control for each setting of the chosen part that is not set on the canvas.
class PartForm : public QWidget {
    Q_OBJECT

public:
    explicit PartForm(MaskEditor& editor);

    void show_part();

private:
    void make_controls(const recipe::MaskPart& part);
    /// A brush's own settings are for its next stroke, and no part of the edit.
    [[nodiscard]] bool is_of_brush(const filters::Param& param) const;
    void set(const filters::Param& param, const filters::Value& value);

    MaskEditor& editor_;
    std::vector<filters::Param> params_;
    QWidget* page_ = nullptr;
    std::vector<ParamControl*> controls_;
};

} // namespace lorikeet::ui
