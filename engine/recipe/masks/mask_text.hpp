#pragma once

#include "engine/recipe/masks/mask.hpp"

namespace lorikeet::recipe {

/// Makes a part with default settings of a kind that needs a file. `file` is as it was typed.
using OpenPart = std::function<Step(const filters::MaskKind& kind, const std::string& file)>;

/// From `NAME=KIND:key=value,key=value`: adds a part to that mask, or a new mask. Unless `open` is given, `file` is a
/// path. Throws UsageError or FileError.
void add_typed_part(Masks& masks, std::string_view text, const OpenPart& open = {});

/// A part from its settings. Those of a brush become its first stroke.
MaskPart part_of(Step step);

} // namespace lorikeet::recipe
