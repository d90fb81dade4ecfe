#include "ui/masks/tools/mask_tools.hpp"

#include "engine/recipe/masks/mask_view.hpp"

namespace lorikeet::ui {
namespace {

class IdleTool final : public MaskTool {
public:
    using MaskTool::MaskTool;

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::ArrowCursor;
    }
    void paint(const ToolContext& /*context*/, CanvasPainter& painter) const override {
        painter.paint_hint(QObject::tr("The Basic sliders now change this mask's part of the photo."));
    }
    bool press(const ToolContext& /*context*/, QPointF /*point*/) override { return false; }
};

/// Sets a range of tones or colours by the place that is clicked.
class RangePicker final : public MaskTool {
public:
    using Choose = StepStack::Changes (*)(const PixelValue&);

    RangePicker(MaskEditor& editor, QString hint, Choose choose)
        : MaskTool(editor), hint_(std::move(hint)), choose_(choose) {}

    void paint(const ToolContext& /*context*/, CanvasPainter& painter) const override { painter.paint_hint(hint_); }

    bool press(const ToolContext& context, QPointF point) override {
        const auto set = [&editor = editor_, mask = editor_.mask(), choose = choose_](PixelValue value) {
            if (editor.mask() == mask) {
                editor.end_gesture();
                editor.set(choose(value));
                editor.end_gesture();
            }
        };
        context.preview.inspect(recipe::steps_before_mask(context.steps.recipe(), editor_.chosen()),
                                context.fraction_at(point), set, 3);
        return true;
    }

private:
    QString hint_;
    Choose choose_;
};

double in_hundredths(double level) {
    return std::round(100 * std::clamp(level, 0.0, 1.0)) / 100;
}

StepStack::Changes tones_near(const PixelValue& value) {
    const double luma = 0.2126 * value[0] + 0.7152 * value[1] + 0.0722 * value[2];
    return {{"low", in_hundredths(luma - 0.1)}, {"high", in_hundredths(luma + 0.1)}};
}

StepStack::Changes color_of(const PixelValue& value) {
    return {{"color", std::vector{in_hundredths(value[0]), in_hundredths(value[1]), in_hundredths(value[2])}}};
}

std::shared_ptr<CanvasTool> make_luminance_picker(MaskEditor& editor) {
    return std::make_shared<RangePicker>(editor, QObject::tr("Click the tone to select"), tones_near);
}

std::shared_ptr<CanvasTool> make_color_picker(MaskEditor& editor) {
    return std::make_shared<RangePicker>(editor, QObject::tr("Click the colour to select"), color_of);
}

} // namespace

std::shared_ptr<CanvasTool> make_mask_tool(std::string_view kind, MaskEditor& editor) {
    static const std::map<std::string_view, std::shared_ptr<CanvasTool> (*)(MaskEditor&)> makers{
        {"linear", make_linear_tool}, {"radial", make_radial_tool},         {"brush", make_brush_tool},
        {"object", make_object_tool}, {"luminance", make_luminance_picker}, {"color", make_color_picker}};
    return makers.contains(kind) ? makers.at(kind)(editor) : std::make_shared<IdleTool>(editor);
}

} // namespace lorikeet::ui
