#pragma once

#include "engine/recipe/masks/mask.hpp"

/// Recipes that show a mask. Each sees it as the first step that uses it does, or else as a further step would.
namespace lorikeet::recipe {

/// Its weights as a grey picture, cut and turned as the recipe's result is.
Recipe showing_mask(const Recipe& recipe, const MaskPtr& mask);
/// Whether the recipe was made by showing_mask().
bool shows_mask(const Recipe& recipe);

/// The recipe's result, tinted where the mask of that name would be if it were `mask`.
Recipe with_overlay(Recipe recipe, const MaskPtr& mask);
Recipe without_overlay(Recipe recipe);

/// With no weight at all in place of each part that `is_it`.
Recipe without_parts(Recipe recipe, const std::function<bool(const MaskPart&)>& is_it);

/// The steps whose result a mask of this name looks at.
Recipe steps_before_mask(const Recipe& recipe, const std::string& name);

} // namespace lorikeet::recipe
