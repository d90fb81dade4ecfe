#include "ui/common/theme.hpp"
#include "ui/masks/tools/mask_tools.hpp"

namespace lorikeet::ui {
using recipe::MaskPart;
namespace {

constexpr std::array lists_of_points{"points", "exclude"};

bool is_on_photo(Point fraction) {
    return fraction.x >= 0 && fraction.x <= 1 && fraction.y >= 0 && fraction.y <= 1;
}

class ObjectTool final : public MaskTool, public std::enable_shared_from_this<ObjectTool> {
public:
    using MaskTool::MaskTool;

    void paint(const ToolContext& context, CanvasPainter& painter) const override {
        for (const char* const list : lists_of_points) {
            const std::vector<double>& points = settings().list(list);
            for (std::size_t i = 0; i < points.size(); i += 2) {
                painter.paint_handle(context.place_of({points[i], points[i + 1]}),
                                     list == lists_of_points[0] ? colors::gpu : colors::error);
            }
        }
        if (const std::vector<double>& box = box_.empty() ? settings().list("box") : box_; !box.empty()) {
            painter.paint_outline({context.place_of({box[0], box[1]}), context.place_of({box[2], box[1]}),
                                   context.place_of({box[2], box[3]}), context.place_of({box[0], box[3]}),
                                   context.place_of({box[0], box[1]})},
                                  Line::dashed);
        }
        const QString status = editor_.objects().status();
        painter.paint_hint(
            !status.isEmpty()
                ? status
                : QObject::tr(
                      "Click the object, or drag a box around it. Alt or Ctrl with a click leaves something out."));
    }

    bool press(const ToolContext& context, QPointF point) override {
        start_ = point;
        return is_on_photo(context.fraction_at(point));
    }

    void drag_to(const ToolContext& context, QPointF point) override {
        if (!box_.empty() || !context.is_near(point, start_)) {
            const Point from = context.fraction_at(start_);
            const Point to = context.fraction_at(point);
            box_ = {from.x, from.y, std::clamp(to.x, 0.0, 1.0), std::clamp(to.y, 0.0, 1.0)};
        }
    }

    void release(const ToolContext& context) override {
        editor_.objects().stop_glancing();
        const std::vector<double> box = std::exchange(box_, {});
        const StepStack::Changes changes = box.empty() ? click_at(context, start_) : StepStack::Changes{{"box", box}};
        const auto commit = [&editor = editor_, changes, mask = editor_.chosen(),
                             index = editor_.part_index()](const filters::SelectionPtr& selection) {
            if (editor.chosen() != mask || editor.part_index() != index) {
                return;
            }
            editor.end_gesture();
            editor.change_part(QObject::tr("Select an Object"), [&](MaskPart& part) {
                part.step.set(changes);
                const bool fits = selection && selection->prompts == filters::Prompts::of(part.settings()).text();
                part.selection = fits ? selection : nullptr;
            });
        };
        // Without a selection the edit is still whole, and the finder adds one when it can.
        if (const std::optional<MaskPart> part = findable(changes)) {
            editor_.objects().find(*part, commit);
        } else {
            commit(nullptr);
        }
    }

    void hover(const ToolContext& context, std::optional<QPointF> point) override {
        std::optional<MaskPart> part =
            point && is_on_photo(context.fraction_at(*point)) ? findable(click_at(context, *point)) : std::nullopt;
        if (!part || is_on_point(context, point.value_or(QPointF()))) {
            editor_.objects().stop_glancing();
            editor_.show_variant({});
            return;
        }
        editor_.objects().glance(*part, [&editor = editor_, part = *part, mask = editor_.mask(),
                                         tool = weak_from_this()](const filters::SelectionPtr& selection) {
            if (!tool.expired() && editor.mask() == mask) {
                editor.show_variant(MaskPart{.step = part.step, .selection = selection});
            }
        });
    }

private:
    [[nodiscard]] bool is_on_point(const ToolContext& context, QPointF point) const {
        const auto [list, points] = click_at(context, point).front();
        return std::get<std::vector<double>>(points).size() < settings().list(list).size();
    }

    /// A click adds a point, or takes away the one that it is on.
    [[nodiscard]] StepStack::Changes click_at(const ToolContext& context, QPointF point) const {
        for (const char* const list : lists_of_points) {
            std::vector<double> points = settings().list(list);
            for (auto x = points.begin(); x != points.end(); x += 2) {
                if (context.is_near(context.place_of({x[0], x[1]}), point)) {
                    points.erase(x, x + 2);
                    return {{list, points}};
                }
            }
        }
        const char* const list = lists_of_points.at(context.takes_away ? 1 : 0);
        std::vector<double> points = settings().list(list);
        points.insert(points.end(), {context.fraction_at(point).x, context.fraction_at(point).y});
        return {{list, points}};
    }

    /// The part after those changes, if the finder can give it a selection now.
    [[nodiscard]] std::optional<MaskPart> findable(const StepStack::Changes& changes) const {
        MaskPart part{editor_.part()->step};
        if (editor_.objects().state() != ObjectFinder::State::ready ||
            filters::Prompts::of(part.settings()).labels.size() + 2 > filters::Prompts::most_points) {
            return std::nullopt;
        }
        part.step.set(changes);
        return part.lacks_selection() ? std::optional(part) : std::nullopt;
    }

    QPointF start_;
    /// While it is being drawn.
    std::vector<double> box_;
};

} // namespace

std::shared_ptr<CanvasTool> make_object_tool(MaskEditor& editor) {
    return std::make_shared<ObjectTool>(editor);
}

} // namespace lorikeet::ui
