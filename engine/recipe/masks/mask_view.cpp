#include "engine/recipe/masks/mask_view.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
namespace {

Step solid(std::vector<double> color, double mix, const MaskPtr& mask) {
    Step step(filters::solid_color_filter());
    step.set({{"color", std::move(color)}, {"mix", mix}});
    step.set_masking({mask->name, mask});
    return step;
}

/// A step that changes nothing, but has the mask look at the picture here.
Step marker(const MaskPtr& mask) {
    return solid({0, 0, 0}, 0, mask);
}

/// Appends what the steps do to the picture's shape, and nothing else.
void add_geometry(Recipe& recipe, std::span<const Step> steps) {
    for (Step step : steps) {
        if (const std::optional<nn::PictureJob> job = step.network(); job && step.enabled && job->scale() > 1) {
            recipe.push_back(Step::parse(fmt::format("resize:scale={},method=linear", job->scale())));
        } else if (!job && (step.filter().category == filters::Category::geometry || step.filter().develops)) {
            step.set_masking({});
            recipe.push_back(std::move(step));
        }
    }
}

} // namespace

Recipe steps_before_mask(const Recipe& recipe, const std::string& name) {
    return {recipe.begin(), std::ranges::find(recipe, name, [](const Step& step) { return step.masking().name; })};
}

Recipe without_parts(Recipe recipe, const std::function<bool(const MaskPart&)>& is_it) {
    if (std::ranges::none_of(
            recipe, [&](const Step& step) { return step.masking().mask && step.masking().mask->has_part(is_it); })) {
        return recipe;
    }
    return with_parts_changed(std::move(recipe), [&](MaskPart& part) {
        if (is_it(part)) {
            Step unpainted(filters::find_mask_kind("brush"));
            unpainted.set({{"combine", part.settings().at("combine")}, {"invert", part.settings().at("invert")}});
            part = {unpainted};
        }
    });
}

Recipe showing_mask(const Recipe& recipe, const MaskPtr& mask) {
    Recipe shown;
    // Weights that go by the position alone are drawn last, and so stay as sharp as they can be.
    const std::size_t first = mask->looks_at_picture() ? steps_before_mask(recipe, mask->name).size() : recipe.size();
    const std::span<const Step> before = std::span(recipe).first(first);
    mask->looks_at_picture() ? shown.assign(before.begin(), before.end()) : add_geometry(shown, before);
    shown.insert(shown.end(), {marker(mask), Step(filters::plain_grey_filter()), solid({1, 1, 1}, 1, mask)});
    add_geometry(shown, std::span(recipe).subspan(first));
    return shown;
}

bool shows_mask(const Recipe& recipe) {
    return std::ranges::any_of(recipe,
                               [](const Step& step) { return &step.filter() == &filters::plain_grey_filter(); });
}

Recipe with_overlay(Recipe recipe, const MaskPtr& mask) {
    const auto first = recipe.begin() + std::ssize(steps_before_mask(recipe, mask->name));
    const auto moves_pixels = [](const Step& step) {
        return step.has_effect() &&
               (step.filter().category == filters::Category::geometry || step.filter().network != nullptr);
    };
    const auto last = mask->looks_at_picture() && first != recipe.end()
                          ? std::find_if(first + 1, recipe.end(), moves_pixels)
                          : recipe.end();
    recipe.insert(last, solid({1, 0.1, 0.25}, 0.5, mask));
    return recipe;
}

Recipe without_overlay(Recipe recipe) {
    std::erase_if(recipe, [](const Step& step) { return &step.filter() == &filters::solid_color_filter(); });
    return recipe;
}

} // namespace lorikeet::recipe
