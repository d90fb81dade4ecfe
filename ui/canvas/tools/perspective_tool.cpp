#include "ui/canvas/tools/perspective_tool.hpp"

#include "engine/filters/warps/viewpoint.hpp"
#include "ui/canvas/canvas_painter.hpp"

namespace lorikeet::ui {
using filters::Viewpoint;
namespace {

class PerspectiveTool final : public CanvasTool {
public:
    explicit PerspectiveTool(std::array<std::string, 3> angles) : angles_(std::move(angles)) {}

    [[nodiscard]] Description description() const override {
        return {.symbol = "straighten",
                .label = QObject::tr("Straighten by Lines"),
                .shows = Shows::step,
                .frames_picture = true};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& /*context*/, QPointF /*point*/) const override {
        return Qt::CrossCursor;
    }

    void paint(const ToolContext& context, CanvasPainter& painter) const override {
        for (const Viewpoint::Line& line : lines_) {
            painter.paint_line({context.place_of_sides(line[0]), context.place_of_sides(line[1])});
            for (const Point end : line) {
                painter.paint_handle(context.place_of_sides(end), Qt::yellow);
            }
        }
        painter.paint_hint(QObject::tr("Draw along two things that should be upright, and up to two that should be "
                                       "level. Delete takes the last line back, and Enter ends."));
    }

    bool press(const ToolContext& context, QPointF point) override {
        lines_.push_back({context.sides_at(point), context.sides_at(point)});
        return true;
    }

    void drag_to(const ToolContext& context, QPointF point) override {
        if (!lines_.empty()) {
            lines_.back()[1] = context.sides_at(point);
        }
    }

    void release(const ToolContext& context) override {
        constexpr std::size_t most_lines = 4;
        std::erase_if(lines_, [&](const Viewpoint::Line& line) {
            return context.is_near(context.place_of_sides(line[0]), context.place_of_sides(line[1]));
        });
        if (lines_.size() > most_lines) {
            lines_.erase(lines_.begin());
        }
        // One line is mostly the first of a pair, and the picture should hold still for the second.
        if (lines_.size() > 1) {
            straighten(context);
        }
    }

    void remove_chosen(const ToolContext& context) override {
        if (!lines_.empty()) {
            lines_.pop_back();
            straighten(context);
        }
    }

private:
    void straighten(const ToolContext& context) const {
        const recipe::Recipe& all = context.steps.recipe();
        const recipe::Recipe before(all.begin(), std::ranges::find(all, context.step, &recipe::Step::id));
        const filters::Placement input = render::placement_after(before, context.preview.source());
        std::vector<Viewpoint::Line> lines;
        std::ranges::transform(lines_, std::back_inserter(lines), [&](const Viewpoint::Line& line) {
            return Viewpoint::Line{input.place_of(line[0]), input.place_of(line[1])};
        });
        const Viewpoint turn = Viewpoint::straightening(lines, context.preview.viewport().picture());
        const auto short_form = [](double degrees) { return std::round(100 * degrees) / 100 + 0.0; };
        context.steps.end_gesture();
        context.steps.set(context.step, {{angles_[0], short_form(turn.up)},
                                         {angles_[1], short_form(turn.across)},
                                         {angles_[2], short_form(turn.clockwise)}});
    }

    std::array<std::string, 3> angles_;
    /// In sides, so that they stay on what they were drawn along.
    std::vector<Viewpoint::Line> lines_;
};

} // namespace

std::shared_ptr<CanvasTool> make_perspective_tool(std::array<std::string, 3> angles) {
    return std::make_shared<PerspectiveTool>(std::move(angles));
}

} // namespace lorikeet::ui
