#pragma once

#include "engine/recipe/masks/mask.hpp"
#include "engine/recipe/stored_step.hpp"

/// The `masks` of a preset; docs/masks.md has the format.
namespace lorikeet::recipe {

/// They are not linked yet. Throws an Error.
Masks read_masks(const filters::Json& json, const FileSearch& search);

OrderedJson stored_masks(const Masks& masks, const std::filesystem::path& folder);

} // namespace lorikeet::recipe
