#pragma once

#include "engine/core/point_map.hpp"

namespace lorikeet::filters {

/// Where the upright original lies in a picture that steps have made of it. Users give places as fractions of the
/// original's width and height. Shapes are worked out in *sides*, lengths of its longer side, in which a circle is
/// round.
struct Placement {
    Size original{1, 1};
    /// From the original's pixels to the picture's.
    PointMap map;

    [[nodiscard]] Placement then(const PointMap& next) const { return {original, map.then(next)}; }
    [[nodiscard]] double longer_side() const { return std::max(original.width, original.height); }

    [[nodiscard]] Point in_sides(Point fraction) const {
        return {fraction.x * original.width / longer_side(), fraction.y * original.height / longer_side()};
    }
    [[nodiscard]] PointMap from_sides() const { return PointMap{{longer_side(), 0}, {0, longer_side()}}.then(map); }
    [[nodiscard]] PointMap from_fractions() const { return PointMap::stretch({1, 1}, original).then(map); }

    /// The side of one of the picture's pixels, in sides.
    [[nodiscard]] double pixel() const {
        return 1 / (longer_side() * std::sqrt(std::abs(map.across.x * map.down.y - map.across.y * map.down.x)));
    }
    /// How many of the picture's pixels a circle reaches across and down.
    [[nodiscard]] Point reach_of(double radius) const {
        return Point{std::hypot(map.across.x, map.down.x), std::hypot(map.across.y, map.down.y)} *
               (radius * longer_side());
    }
};

} // namespace lorikeet::filters
