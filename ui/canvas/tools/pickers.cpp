#include "ui/canvas/tools/pickers.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/filters/raw/camera_color.hpp"
#include "ui/canvas/canvas_painter.hpp"

namespace lorikeet::ui {
namespace {

class Picker final : public CanvasTool {
public:
    /// Empty if the colour tells nothing.
    using Choose = std::function<StepStack::Changes(PixelValue)>;

    /// The colour is the mean of the pixels within `reach`.
    Picker(QString label, QString hint, int reach, Choose choose)
        : label_(std::move(label)), hint_(std::move(hint)), reach_(reach), choose_(std::move(choose)) {}

    [[nodiscard]] Description description() const override {
        return {.symbol = "pick", .label = label_, .shows = Shows::step};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::CrossCursor;
    }

    void paint(const ToolContext& /*context*/, CanvasPainter& painter) const override { painter.paint_hint(hint_); }

    bool press(const ToolContext& context, QPointF point) override {
        const QPoint pixel(int(std::floor(point.x())), int(std::floor(point.y())));
        if (!Rect::of(context.preview.viewport().picture()).contains({pixel.x(), pixel.y(), 1, 1})) {
            return false;
        }
        const auto set = [&steps = context.steps, id = context.step, choose = choose_](PixelValue value) {
            if (const StepStack::Changes changes = choose(value); !changes.empty()) {
                steps.end_gesture();
                steps.set(id, changes);
                steps.end_gesture();
            }
        };
        context.preview.inspect(pixel, set, reach_);
        context.preview.use_tool({});
        return true;
    }

private:
    QString label_;
    QString hint_;
    int reach_;
    Choose choose_;
};

StepStack::Changes as_changes(const filters::WhitePoint& white, const std::string& temperature,
                              const std::string& tint) {
    return {{temperature, std::round(white.temperature / 10) * 10}, {tint, std::round(100 * white.tint) / 100 + 0.0}};
}

class CameraWhitePicker final : public CanvasTool {
public:
    CameraWhitePicker(std::string temperature, std::string tint)
        : temperature_(std::move(temperature)), tint_(std::move(tint)) {}

    [[nodiscard]] Description description() const override {
        return {.symbol = "pick", .label = QObject::tr("Pick a Grey in the Photo"), .shows = Shows::result};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::CrossCursor;
    }

    void paint(const ToolContext& /*context*/, CanvasPainter& painter) const override {
        painter.paint_hint(QObject::tr("Click something that should be grey or white"));
    }

    bool press(const ToolContext& context, QPointF point) override {
        const Image& samples = context.preview.source().pixels;
        const io::Sensor* const sensor = context.preview.source().sensor.get();
        const Point place = PointMap::stretch({1, 1}, samples.size()).forwards(context.fraction_at(point));
        const Rect part = pixels_around(place, place, {6, 6}).intersected(Rect::of(samples.size()));
        if (part.empty() || sensor == nullptr) {
            return false;
        }
        filters::Triple seen = filters::mean_levels(*sensor, samples, part);
        std::ranges::transform(seen, seen.begin(), [](double level) { return std::max(level, 1e-4); });
        context.steps.end_gesture();
        context.steps.set(context.step, as_changes(filters::light_of(*sensor, seen), temperature_, tint_));
        context.steps.end_gesture();
        context.preview.use_tool({});
        return true;
    }

private:
    std::string temperature_;
    std::string tint_;
};

} // namespace

std::shared_ptr<CanvasTool> make_hue_picker(const std::string& hue) {
    const auto choose = [hue](PixelValue value) {
        const auto unit = [&](std::size_t channel) { return std::clamp(value.at(channel), 0.0F, 1.0F); };
        const double turns = QColor::fromRgbF(unit(0), unit(1), unit(2)).hslHueF();
        return turns >= 0 ? StepStack::Changes{{hue, std::round(360 * turns)}} : StepStack::Changes();
    };
    return std::make_shared<Picker>(QObject::tr("Pick a Colour in the Photo"),
                                    QObject::tr("Click the colour to change"), 0, choose);
}

std::shared_ptr<CanvasTool> make_white_picker(const std::string& temperature, const std::string& tint) {
    const auto choose = [temperature, tint](PixelValue value) {
        const auto light = [&](std::size_t channel) {
            return float(srgb_to_linear(std::max(value.at(channel), 0.004F)));
        };
        return as_changes(filters::WhitePoint::of({light(0), light(1), light(2)}), temperature, tint);
    };
    // One pixel has the colour of its noise.
    return std::make_shared<Picker>(QObject::tr("Pick a Grey in the Photo"),
                                    QObject::tr("Click something that should be grey or white"), 4, choose);
}

std::shared_ptr<CanvasTool> make_camera_white_picker(const std::string& temperature, const std::string& tint) {
    return std::make_shared<CameraWhitePicker>(temperature, tint);
}

} // namespace lorikeet::ui
