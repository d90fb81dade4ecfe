#pragma once

#include "engine/core/image/geometry.hpp"

#include <functional>
#include <optional>
#include <vector>

namespace lorikeet::render {

/// The cheaper way to halve a tile.
struct Cut {
    Rect first;
    Rect second;
    /// The cost of the two halves over that of the tile.
    double growth = 1e300;
};

/// Cuts a region into tiles by halving. It cuts only when asked, so the rule may change from tile to tile.
class Tiler {
public:
    /// What it costs to render a rectangle, margins included.
    using Cost = std::function<double(const Rect&)>;
    /// Whether to take a tile as it is, rather than cut it.
    using Accept = std::function<bool(const Rect& tile, const Cut& cut)>;

    Tiler(const Rect& region, Cost cost) : cost_(std::move(cost)), pending_{region} {}

    /// The next tile that is accepted or too small to cut; nothing once the region is covered.
    std::optional<Rect> next(const Accept& accept);
    std::vector<Rect> all(const Accept& accept);

private:
    Cost cost_;
    std::vector<Rect> pending_;
};

} // namespace lorikeet::render
