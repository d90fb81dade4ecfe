#include "ui/canvas/state/preview.hpp"

#include "engine/recipe/development.hpp"
#include "engine/recipe/masks/mask_view.hpp"
#include "ui/common/state/qt_text.hpp"

namespace lorikeet::ui {

Preview::Preview(Document& document) : document_(document) {
    connect(&document, &Document::opened, this, [this] {
        document_.device().engine()->clear_cache();
        result_.clear();
        other_.clear();
        tool_ = {};
        viewport_.fit();
    });
    connect(&document, &Document::changed, this, &Preview::on_document_changed);
    connect(&result_, &Layer::failed, this, &Preview::failed);
    connect(&other_, &Layer::failed, this, &Preview::failed);
}

QString Preview::result_label() const {
    return check_ == Check::both ? checked_.gpu_name : tr("After");
}

QString Preview::other_label() const {
    if (check_ == Check::both) {
        return tr("CPU");
    }
    return pinned_ ? tr("Pinned") : tr("Before");
}

void Preview::set_canvas_size(QSize size) {
    canvas_size_ = size;
    refresh();
}

void Preview::change_view(const std::function<void(Viewport&)>& change) {
    change(viewport_);
    refresh();
}

void Preview::set_display_profile(io::Profile profile) {
    display_ = std::move(profile);
    refresh();
}

Comparison Preview::comparison() const {
    if (tool_ || check_ == Check::heat_map) {
        return Comparison::off;
    }
    return check_ == Check::both && comparison_ == Comparison::off ? Comparison::split : comparison_;
}

void Preview::set_comparison(Comparison comparison) {
    comparison_ = comparison;
    tool_ = {};
    check_ = check_ == Check::both && comparison != Comparison::off ? check_ : Check::none;
    refresh();
}

void Preview::set_peeking(bool peeking) {
    peeking_ = peeking && !tool_hides_steps();
    refresh();
}

void Preview::set_shows_clipping(bool shows) {
    shows_clipping_ = shows;
    refresh();
}

void Preview::set_pinned(bool pinned) {
    pinned_ = pinned ? std::optional(document_.steps().recipe()) : std::nullopt;
    set_comparison(pinned && comparison_ == Comparison::off ? Comparison::split : comparison_);
}

void Preview::set_check(Check check, CheckedResults results) {
    checked_ = std::move(results);
    check_ = checked_.from_cpu.pixels.empty() || checked_.from_gpu.pixels.empty() ? Check::none : check;
    tool_ = {};
    refresh();
}

void Preview::use_tool(ActiveTool tool) {
    if (tool && tool.tool->description().frames_picture) {
        viewport_.fit();
    }
    tool_ = std::move(tool);
    check_ = Check::none;
    refresh();
}

bool Preview::tool_hides_steps() const {
    return tool_ && tool_.tool->description().shows != CanvasTool::Shows::result;
}

void Preview::set_overlay(const std::string& mask, const recipe::MaskPtr& variant) {
    if (mask != overlay_ || variant != overlay_variant_) {
        overlay_ = mask;
        overlay_variant_ = variant;
        refresh();
    }
}

void Preview::set_runs_networks(bool runs) {
    runs_networks_ = runs;
    refresh();
}

void Preview::inspect(QPoint pixel, std::function<void(PixelValue)> answer, int reach) {
    if (document_.photo() == nullptr || check_ == Check::heat_map) {
        return;
    }
    const recipe::Recipe steps = tool_hides_steps() ? steps_before_tool() : document_.steps().recipe();
    inspect(check_ != Check::none ? result_scene() : scene_of(steps), pixel, std::move(answer), reach);
}

void Preview::inspect(const recipe::Recipe& steps, Point fraction, std::function<void(PixelValue)> answer, int reach) {
    const filters::Placement placement = render::placement_after(steps, source());
    const Point pixel = placement.place_of(placement.in_sides(fraction));
    inspect(scene_of(steps), QPoint(int(pixel.x), int(pixel.y)), std::move(answer), reach);
}

void Preview::inspect(Scene scene, QPoint pixel, std::function<void(PixelValue)> answer, int reach) {
    inspecting_.submit([scene = std::move(scene), pixel, reach,
                        answer = std::move(answer)](const std::stop_token& stop) -> Worker::Delivery {
        const Rect around = Rect{pixel.x(), pixel.y(), 1, 1}.grown(reach, reach);
        const render::Request request{
            .region = around.clamped(Rect::of(scene.size())), .depth = Depth::f32, .stop = stop};
        const std::optional<render::Rendered> made = scene.render_without_networks(request);
        if (!made) {
            return nullptr;
        }
        PixelValue value{};
        const Image& pixels = made->picture.pixels;
        for (int y = 0; y < pixels.height(); ++y) {
            for (int i = 0; i < 4 * pixels.width(); ++i) {
                value.at(i % 4) += pixels.row<float>(y)[i] / float(pixels.size().area());
            }
        }
        return [answer, value] { answer(value); };
    });
}

Scene Preview::scene_of(recipe::Recipe recipe) const {
    // The ObjectFinder is at work on those, or has said what it needs.
    return {.engine = document_.device().engine(),
            .source = document_.photo()->picture,
            .recipe = recipe::without_parts(std::move(recipe), &recipe::MaskPart::lacks_selection),
            .display = display_};
}

recipe::Recipe Preview::steps_before_tool() const {
    const recipe::Recipe& recipe = document_.steps().recipe();
    return {recipe.begin(), std::ranges::find(recipe, tool_.step, &recipe::Step::id)};
}

Scene Preview::result_scene() const {
    if (check_ != Check::none) {
        Scene scene = scene_of({});
        scene.source = checked_.from_gpu;
        scene.compared_with = check_ == Check::heat_map ? checked_.from_cpu.pixels : Image();
        return scene;
    }
    const recipe::Recipe& all = document_.steps().recipe();
    Scene scene = scene_of(tool_hides_steps() ? steps_before_tool() : all);
    if (tool_ && tool_.tool->description().shows == CanvasTool::Shows::step) {
        scene.recipe = scene_of({all.begin(), all.begin() + std::ssize(scene.recipe) + 1}).recipe;
    }
    if (const recipe::Masks masks = overlay_.empty() ? recipe::Masks() : recipe::masks_of(scene.recipe);
        std::ranges::count(masks, overlay_, &recipe::Mask::name) > 0) {
        scene.recipe = recipe::with_overlay(scene.recipe,
                                            overlay_variant_ ? overlay_variant_ : recipe::linked_mask(masks, overlay_));
    }
    scene.edited = document_.steps().edited();
    scene.shows_clipping = shows_clipping_;
    return scene;
}

Scene Preview::other_scene() const {
    if (check_ == Check::both) {
        Scene scene = scene_of({});
        scene.source = checked_.from_cpu;
        return scene;
    }
    if (pinned_) {
        return scene_of(*pinned_);
    }
    // The original, cut and turned as the result is, so that the two line up.
    Scene scene = scene_of(document_.steps().recipe()).without_networks();
    const bool develops = recipe::development_of(scene.recipe) != nullptr;
    std::erase_if(scene.recipe,
                  [](const recipe::Step& step) { return step.filter().category != filters::Category::geometry; });
    scene.recipe = develops ? recipe::with_development(scene.recipe) : scene.recipe;
    return scene;
}

void Preview::on_document_changed() {
    check_ = Check::none;
    checked_ = {};
    if (!has_step_of_tool()) {
        tool_ = {};
    }
    refresh();
}

void Preview::refresh() {
    const bool is_halved = comparison() == Comparison::side_by_side;
    viewport_.set_pane({canvas_size_.width() / (is_halved ? 2 : 1), canvas_size_.height()});
    try {
        if (document_.photo() != nullptr && !viewport_.pane().isEmpty()) {
            const Scene scene = result_scene();
            viewport_.set_picture(scene.size());
            placement_ = render::placement_after(scene.recipe, scene.source);
            result_.show(scene, viewport_, runs_networks_);
            if (comparison() != Comparison::off || peeking_) {
                other_.show(other_scene(), viewport_, runs_networks_);
            } else {
                other_.clear();
            }
        }
        if (std::exchange(has_failed_, false)) {
            Q_EMIT recovered();
        }
    } catch (const Error& error) {
        has_failed_ = true;
        Q_EMIT failed(to_qt(error.what()));
    }
    Q_EMIT changed();
}

} // namespace lorikeet::ui
