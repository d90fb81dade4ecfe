#include "ui/canvas/tools/heal_tool.hpp"

#include "engine/filters/healing/survey.hpp"
#include "ui/canvas/canvas_painter.hpp"

#include <QPainterPath>

namespace lorikeet::ui {
using filters::Patch;
namespace {

std::vector<Point> path_in_sides(const ToolContext& context, const Patch& patch, Point first) {
    std::vector<Point> path;
    path.reserve(patch.path.size());
    for (const Point& point : patch.path) {
        path.push_back(context.placement.in_sides(point - patch.path.front() + first));
    }
    return path;
}

/// `first` is where the patch's first point is taken to be: its own place, or its source.
bool covers(const ToolContext& context, const Patch& patch, Point first, QPointF point) {
    return filters::distance_to_path(path_in_sides(context, patch, first), context.sides_at(point)) <=
           std::max(patch.radius, context.reach * context.placement.pixel() / 2);
}

QPolygonF outline_of(const ToolContext& context, const Patch& patch, Point first) {
    const std::vector<Point> path = path_in_sides(context, patch, first);
    if (path.size() == 1) {
        return context.circle(path.front(), patch.radius);
    }
    // Qt flattens curves to about a unit, so the stroke is outlined at a size where that is fine.
    const double units = 200 / patch.radius;
    QPainterPath line(QPointF(path.front().x, path.front().y) * units);
    for (const Point& point : path) {
        line.lineTo(QPointF(point.x, point.y) * units);
    }
    const QPainterPathStroker stroker(QPen(Qt::black, 400, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    QPolygonF outline = stroker.createStroke(line).simplified().toSubpathPolygons().value(0);
    for (QPointF& point : outline) {
        point = context.place_of_sides(Point{point.x(), point.y()} * (1 / units));
    }
    return outline;
}

Point on_photo(Point fraction) {
    return {rounded(std::clamp(fraction.x, 0.0, 1.0)), rounded(std::clamp(fraction.y, 0.0, 1.0))};
}

class HealTool final : public CanvasTool {
public:
    HealTool(std::string spots, std::string sources) : spots_(std::move(spots)), sources_(std::move(sources)) {}

    [[nodiscard]] Description description() const override {
        return {.symbol = "heal", .label = QObject::tr("Heal on the Photo"), .shows = Shows::result};
    }

    [[nodiscard]] Qt::CursorShape cursor_at(const ToolContext& context, QPointF point) const override {
        return grip_at(context, point) ? Qt::SizeAllCursor : Qt::CrossCursor;
    }

    void paint(const ToolContext& context, CanvasPainter& painter) const override {
        painter.paint_hint(QObject::tr("Click a spot, or draw over a line. [ and ] set the size, also of a spot under "
                                       "the pointer. Drag a dashed source "
                                       "to move it; Delete removes."));
        // With the cursor off the photo, nothing hides the result.
        if (!cursor_) {
            return;
        }
        const std::vector<Patch> patches = patches_of(context);
        for (std::size_t i = 0; i < patches.size(); ++i) {
            const Patch& patch = patches[i];
            painter.paint_outline(outline_of(context, patch, patch.path.front()),
                                  i == chosen_ ? Line::strong : Line::faint);
            if (i == chosen_ && patch.source) {
                painter.paint_outline(outline_of(context, patch, *patch.source), Line::dashed);
                painter.paint_outline({context.place_of(*patch.source), context.place_of(patch.path.front())},
                                      Line::faint);
            }
        }
        if (drawn_) {
            painter.paint_outline(outline_of(context, *drawn_, drawn_->path.front()), Line::strong);
        } else if (!grip_at(context, *cursor_)) {
            painter.paint_outline(context.circle(context.sides_at(*cursor_), tip_radius(context)), Line::strong);
        }
    }

    bool press(const ToolContext& context, QPointF point) override {
        cursor_ = point;
        context.steps.end_gesture();
        grip_ = grip_at(context, point);
        if (grip_) {
            chosen_ = grip_->patch;
            held_ = patches_of(context);
            held_at_ = context.fraction_at(point);
            if (context.takes_away) {
                remove_chosen(context);
            }
            return true;
        }
        const Point place = context.fraction_at(point);
        if (place == on_photo(place) && !context.takes_away) {
            drawn_ = Patch{{place}, tip_radius(context)};
        }
        return drawn_.has_value();
    }

    void drag_to(const ToolContext& context, QPointF point) override {
        cursor_ = point;
        const Point place = on_photo(context.fraction_at(point));
        if (drawn_ && context.placement.in_sides(place - drawn_->path.back()).length() > drawn_->radius / 2) {
            drawn_->path.push_back(place);
        } else if (grip_) {
            std::vector<Patch> patches = held_;
            Patch& patch = patches[grip_->patch];
            if (grip_->is_source) {
                patch.source = on_photo(patch.source.value_or(Point()) + place - held_at_);
            } else {
                std::ranges::transform(patch.path, patch.path.begin(),
                                       [&](Point old) { return on_photo(old + place - held_at_); });
            }
            store(context, patches);
        }
    }

    void release(const ToolContext& context) override {
        grip_.reset();
        if (const std::optional<Patch> patch = std::exchange(drawn_, {})) {
            std::vector<Patch> patches = patches_of(context);
            chosen_ = patches.size();
            patches.push_back(*patch);
            find_sources(context, patches);
            store(context, patches);
        }
        context.steps.end_gesture();
    }

    void hover(const ToolContext& /*context*/, std::optional<QPointF> point) override { cursor_ = point; }

    void scale_tip(const ToolContext& context, double factor) override {
        const std::optional<Grip> grip = cursor_ && !grip_ ? grip_at(context, *cursor_) : std::nullopt;
        if (!grip) {
            tip_ = std::clamp(tip_ * factor, 0.25, 30.0);
            return;
        }
        std::vector<Patch> patches = patches_of(context);
        double& radius = patches[grip->patch].radius;
        radius = rounded(std::clamp(radius * factor, 1e-4, filters::largest_patch_radius));
        store(context, patches);
    }

    void remove_chosen(const ToolContext& context) override {
        grip_.reset();
        if (std::vector<Patch> patches = patches_of(context); chosen_ < patches.size()) {
            patches.erase(patches.begin() + std::ptrdiff_t(std::exchange(chosen_, SIZE_MAX)));
            context.steps.end_gesture();
            store(context, patches);
        }
    }

private:
    using Line = CanvasPainter::Line;

    struct Grip {
        std::size_t patch = 0;
        bool is_source = false;
    };

    [[nodiscard]] std::vector<Patch> patches_of(const ToolContext& context) const {
        const filters::Settings& settings =
            context.steps.recipe().at(context.steps.index_of(context.step).value_or(SIZE_MAX)).settings();
        return filters::PatchLists{settings.list(spots_), settings.list(sources_)}.patches();
    }

    /// It keeps its size on the screen, so zooming in makes it finer.
    [[nodiscard]] double tip_radius(const ToolContext& context) const {
        return rounded(
            std::clamp(tip_ * context.reach * context.placement.pixel(), 1e-4, filters::largest_patch_radius));
    }

    [[nodiscard]] std::optional<Grip> grip_at(const ToolContext& context, QPointF point) const {
        const std::vector<Patch> patches = patches_of(context);
        if (const std::optional<Point> source = chosen_ < patches.size() ? patches[chosen_].source : std::nullopt;
            source && covers(context, patches[chosen_], *source, point)) {
            return Grip{chosen_, true};
        }
        for (std::size_t i = patches.size(); i-- > 0;) {
            if (covers(context, patches[i], patches[i].path.front(), point)) {
                return Grip{i};
            }
        }
        return std::nullopt;
    }

    /// Once it is stored, a source stays where it is whatever else changes. One that the new patch lies on is found
    /// again.
    static void find_sources(const ToolContext& context, std::vector<Patch>& patches) {
        const Patch newest = patches.back();
        for (Patch& patch : patches) {
            const auto is_near = [&](Point point) {
                return filters::distance_to_path(path_in_sides(context, newest, newest.path.front()), point) <
                       newest.radius + patch.radius;
            };
            if (patch.source && std::ranges::any_of(path_in_sides(context, patch, *patch.source), is_near)) {
                patch.source.reset();
            }
        }
        const Image& photo = context.preview.source().pixels;
        const filters::Placement upright{photo.size()};
        const filters::PatchSurvey survey(photo, upright, patches, 0.2);
        for (std::size_t i = 0; i < patches.size(); ++i) {
            if (!patches[i].source) {
                const Point pixels = upright.from_sides().forwards(survey.path(i).front() + survey.step_to_source(i));
                patches[i].source = on_photo(upright.from_fractions().backwards(pixels));
            }
        }
    }

    void store(const ToolContext& context, const std::vector<Patch>& patches) const {
        const auto [spots, sources] = filters::PatchLists::of(patches);
        try {
            context.steps.set(context.step, {{spots_, spots}, {sources_, sources}});
        } catch (const UsageError& error) {
            Q_EMIT context.steps.refused(QString::fromUtf8(error.what()));
        }
    }

    std::string spots_;
    std::string sources_;
    /// In reaches.
    double tip_ = 1.5;
    std::optional<QPointF> cursor_;
    std::size_t chosen_ = SIZE_MAX;
    std::optional<Patch> drawn_;
    /// What is being dragged, and how things were when that began.
    std::optional<Grip> grip_;
    std::vector<Patch> held_;
    Point held_at_;
};

} // namespace

std::shared_ptr<CanvasTool> make_heal_tool(std::string spots, std::string sources) {
    return std::make_shared<HealTool>(std::move(spots), std::move(sources));
}

} // namespace lorikeet::ui
