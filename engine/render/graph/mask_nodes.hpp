#pragma once

#include "engine/recipe/masks/mask.hpp"
#include "engine/render/graph/compile.hpp"
#include "engine/render/graph/stretch.hpp"

namespace lorikeet::render {

/// Makes a mask's node for the picture that it looks at, at any scale.
using MaskMaker = std::function<NodePtr(const View&)>;

struct MaskContext {
    /// The original, and whether it is a reduced copy.
    NodePtr source;
    bool is_reduced = false;
    /// Of the picture that the mask looks at.
    std::function<View()> sample;
    Measure measure;
    /// The step that its time counts for.
    int step = 0;
};

/// Measures all that the mask needs. Empty if some of that is missing.
MaskMaker compile_mask(const recipe::Mask& mask, const MaskContext& context);

/// The part's own selection if that is of this photo, and otherwise a new one. Null if that cannot be measured now.
filters::SelectionPtr selection_of(const recipe::MaskPart& part, const MaskContext& context);

} // namespace lorikeet::render
