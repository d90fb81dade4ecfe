#pragma once

#include "engine/core/progress.hpp"
#include "engine/core/threads/priority_lock.hpp"
#include "engine/nn/runtime.hpp"
#include "engine/render/plan.hpp"

#include <stop_token>

namespace lorikeet::render {

/// What a back end is asked to do: fill `output` with its part of what `plan` makes.
struct Task {
    const Plan& plan;
    /// For each of the plan's leaves, at least what the output needs of it.
    std::span<const ImagePart> leaves;
    ImagePart output;
    /// Checked, and yielded, between tiles.
    PriorityLock::Hold& turn;
    std::stop_token stop;
    /// If not zero, no tile is larger than this.
    std::int64_t tile_pixels = 0;
    OnProgress on_progress;
    nn::Runtime& networks;

    [[nodiscard]] const Rect& region() const { return output.rect; }
    [[nodiscard]] Depth depth_of(std::size_t surface) const { return plan.depth_of(surface, output.pixels.depth()); }
    [[nodiscard]] bool allows(const Rect& tile) const { return tile_pixels == 0 || tile.area() <= tile_pixels; }
};

} // namespace lorikeet::render
