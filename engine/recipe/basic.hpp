#pragma once

#include "engine/recipe/masks/mask.hpp"

/// The everyday corrections. Each is one setting of the first step that has its filter and its mask.
namespace lorikeet::recipe {

/// What an adjustment is for.
struct Target {
    /// The name of a mask, or nothing for the whole photo.
    std::string mask;
    /// Of a RAW photo. Adjustments that `develop` has a setting for then go to that step, where they reach the RAW
    /// data.
    const io::Sensor* sensor = nullptr;
};

struct Adjustment {
    std::string_view title;
    std::string_view filter;
    std::string_view setting;
    /// What a slider should span. The setting itself may go further.
    double least = -1;
    double most = 1;
    /// The setting of `develop` that stands in for it, if any.
    std::string_view raw_setting;

    [[nodiscard]] filters::Param param() const;
    /// Neutral if the recipe has no such step.
    [[nodiscard]] double value_in(const Recipe& recipe, const Target& target = {}) const;
    /// Adds the step if need be, and returns its index. Throws UsageError.
    std::size_t set_in(Recipe& recipe, double value, const Target& target = {}) const;
    /// Where its slider rests: at the white balance as shot, for RAW data.
    [[nodiscard]] double resting_value(const Recipe& recipe, const Target& target) const;
};

/// In the order in which they are shown.
std::span<const Adjustment> adjustments();
const Adjustment& adjustment(std::string_view title);

/// Whether an adjustment has its setting in this step of the recipe.
bool is_adjusted(const Recipe& recipe, const Step& step);

/// The index of the first step with this filter. If there is none, one that changes nothing is added where a
/// photographer would expect it: straightening before cropping, white balance before exposure, all after networks.
std::size_t find_or_add(Recipe& recipe, const filters::Filter& filter, const std::string& mask = {});

/// Adds a step that changes nothing, and that later adjustments with this mask are grouped with. Returns its index.
std::size_t add_mask(Recipe& recipe, const MaskPtr& mask);

/// `look` in place of the recipe. Crops and turns stay unless the look has its own, and so do masks and spots, and the
/// development.
Recipe with_look(const Recipe& recipe, const Recipe& look);

/// Each of `steps` takes the place of one with its filter, or else is added. Those with a mask take the place of all
/// that have a mask of that name.
Recipe with_steps(Recipe recipe, const Recipe& steps);

} // namespace lorikeet::recipe
