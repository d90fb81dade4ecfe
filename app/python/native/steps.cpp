#include "app/python/native/steps.hpp"

#include "engine/models/store.hpp"
#include "engine/recipe/masks/mask_text.hpp"
#include "engine/recipe/masks/mask_view.hpp"
#include "engine/recipe/sidecar.hpp"
#include "engine/render/graph/geometry.hpp"

namespace lorikeet::python {
namespace {

/// A preset names files relative to itself, so one at the root names them in full.
std::filesystem::path preset_at_root() {
    return std::filesystem::current_path().root_path() / "recipe.json";
}

} // namespace

std::shared_ptr<Steps> Steps::join(const std::vector<Part>& parts, const std::vector<std::string>& masks) {
    recipe::Preset whole;
    for (const Part& part : parts) {
        if (const auto* const typed = std::get_if<std::string>(&part)) {
            recipe::append(whole.recipe, recipe::Step::parse(*typed));
            continue;
        }
        const recipe::Preset& other = std::get<1>(part)->preset();
        for (const recipe::Step& step : other.recipe) {
            recipe::append(whole.recipe, step);
        }
        whole.masks = recipe::joined(whole.masks, other.masks);
    }
    whole.masks = recipe::joined(recipe::masks_of(whole.recipe), whole.masks);
    for (const std::string& part : masks) {
        recipe::add_typed_part(whole.masks, part);
    }
    recipe::bind_masks(whole.recipe, whole.masks);
    return std::make_shared<Steps>(std::move(whole));
}

std::shared_ptr<Steps> Steps::of_photo(const std::filesystem::path& photo) {
    open_input(photo); // A misspelt name must not pass for a photo without edits.
    const recipe::Edit edit = recipe::Sidecars().read(photo);
    if (!edit.problem.empty()) {
        throw FileError(photo, "its edit cannot be used: " + edit.problem);
    }
    return std::make_shared<Steps>(recipe::Preset{.recipe = edit.steps, .masks = recipe::masks_of(edit.steps)});
}

std::string Steps::stored() const {
    return recipe::preset_text(recipe(), preset_at_root(), preset_.masks);
}

std::shared_ptr<Steps> Steps::from_stored(std::string_view text) {
    return std::make_shared<Steps>(recipe::parse_preset(text, preset_at_root()));
}

std::shared_ptr<Steps> Steps::showing_mask(const std::string& name) const {
    return std::make_shared<Steps>(
        recipe::Preset{.recipe = recipe::showing_mask(recipe(), recipe::linked_mask(preset_.masks, name))});
}

void Steps::fetch_networks(const std::stop_token& stop) const {
    if (std::ranges::any_of(recipe::masks_of(recipe()), &recipe::Mask::lacks_selection)) {
        models::fetch_model(models::object_selector(), {}, stop);
    }
}

Steps::Outlook Steps::outlook(const io::Picture& source) const {
    const Size size = source.pixels.size();
    check_size(size.width, size.height);
    const Size result = render::output_size(recipe(), size);
    const std::tuple key{size, source.pixels.depth(), source.sensor != nullptr};
    const std::scoped_lock lock(mutex_);
    if (!last_ || last_->first != key) {
        last_.emplace(key, render::demand_of(recipe(), size, source.pixels.depth(), source.sensor != nullptr));
    }
    return {last_->second, result};
}

} // namespace lorikeet::python
