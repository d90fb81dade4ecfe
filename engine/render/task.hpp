#pragma once

#include "engine/core/progress.hpp"
#include "engine/core/turnstile.hpp"
#include "engine/render/plan.hpp"

#include <stop_token>

namespace lorikeet::render {

/// What a back end is asked to do: fill `output` with the part `region` of what `plan` makes of `source`.
struct Task {
    const Plan& plan;
    const Image& source;
    Rect region;
    const Image& output;
    /// Checked, and yielded, between tiles.
    Turnstile::Turn& turn;
    std::stop_token stop;
    /// If not zero, no tile is larger than this.
    std::int64_t tile_pixels = 0;
    OnProgress on_progress;

    [[nodiscard]] bool allows(const Rect& tile) const { return tile_pixels == 0 || tile.area() <= tile_pixels; }
    [[nodiscard]] Image output_part(const Rect& tile) const { return output.part(tile.moved(-region.x, -region.y)); }
};

} // namespace lorikeet::render
