#pragma once

#include "engine/core/error.hpp"
#include "engine/filters/masks/kinds.hpp"
#include "engine/filters/masks/selection.hpp"
#include "engine/filters/masks/stroke.hpp"
#include "engine/recipe/step.hpp"

namespace lorikeet::recipe {

// Of one edit.
constexpr std::size_t max_masks = 64;
constexpr std::size_t max_strokes = 5000;
constexpr std::size_t max_stroke_points = 200'000;
/// Of one mask, with those of the masks that it takes in.
constexpr std::size_t max_mask_parts = 64;

struct MaskPart {
    /// Its filter is a filters::MaskKind.
    Step step;
    /// Of a brush.
    std::vector<filters::Stroke> strokes;
    /// Of an object, once it has been found.
    filters::SelectionPtr selection;
    /// Of the kind `mask`, once it has been linked.
    MaskPtr other;

    [[nodiscard]] const filters::MaskKind& kind() const;
    [[nodiscard]] const filters::Settings& settings() const { return step.settings(); }
    /// Whether it is an object that has yet to be found.
    [[nodiscard]] bool lacks_selection() const;
    bool operator==(const MaskPart& part) const;
};

struct Mask {
    std::string name;
    std::vector<MaskPart> parts;

    /// Also looks into the masks that it takes in.
    [[nodiscard]] bool has_part(const std::function<bool(const MaskPart&)>& is_it) const;
    /// Whether its weights depend on the pixels of the step's input.
    [[nodiscard]] bool looks_at_picture() const;
    /// Whether it needs statistics, and so the whole picture.
    [[nodiscard]] bool measures() const;
    /// Whether it has an object that has yet to be found.
    [[nodiscard]] bool lacks_selection() const { return has_part(&MaskPart::lacks_selection); }
    bool operator==(const Mask&) const = default;
};

/// No two have one name.
using Masks = std::vector<Mask>;

class UnknownMask : public UsageError {
public:
    using UsageError::UsageError;
};

/// Throws a UsageError unless it can be typed after `mask=`.
void check_mask_name(const std::string& name);
/// `wanted`, with a number after it if that is taken.
std::string free_mask_name(const Masks& masks, const std::string& wanted);

/// Those that the steps use, in that order, each after the masks that it takes in.
Masks masks_of(const Recipe& recipe);
/// With those of `more` whose names are not taken.
Masks joined(Masks masks, const Masks& more);

// These throw UnknownMask, or a UsageError for a cycle or for what is past a limit.

/// With the masks that it takes in.
MaskPtr linked_mask(const Masks& masks, const std::string& name);
/// Gives each step that names a mask that one of `masks`. It checks them all, whether they are used or not.
void bind_masks(Recipe& recipe, const Masks& masks);

/// Before `step` joins the recipe: renames its masks if the recipe has others of those names.
void adopt_mask(const Recipe& recipe, Step& step);
/// The recipe with `change` made to each part of its masks.
Recipe with_parts_changed(Recipe recipe, const std::function<void(MaskPart&)>& change);

/// The steps, and the parts of their masks, that were made from a file.
std::vector<Step> steps_with_files(const Recipe& recipe);

} // namespace lorikeet::recipe
