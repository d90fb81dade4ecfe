#pragma once

#include "engine/core/hash.hpp"
#include "engine/core/image/point_map.hpp"
#include "engine/io/optics.hpp"

#include <functional>
#include <memory>

namespace lorikeet::filters {

/// A map of points that need not keep lines straight or parallel.
struct Bend {
    std::function<Point(Point)> forwards;
    std::function<Point(Point)> backwards;
    /// Equal for equal maps.
    Hash hash = 0;

    static Bend of(const PointMap& map) {
        return {std::bind_front(&PointMap::forwards, map), std::bind_front(&PointMap::backwards, map), hash_of(map)};
    }
    [[nodiscard]] Bend then(const Bend& next) const {
        return {[first = forwards, last = next.forwards](Point p) { return last(first(p)); },
                [first = next.backwards, last = backwards](Point p) { return last(first(p)); },
                hash_of(hash, next.hash)};
    }
};

/// Where the upright original lies in a picture that steps have made of it. Users give places as fractions of the
/// original's width and height. Shapes are worked out in *sides*, lengths of its longer side, in which a circle is
/// round.
struct Placement {
    Size original{1, 1};
    /// From the original's pixels to the picture's. It leaves bends out, and all below that is a PointMap goes by it.
    PointMap map;
    /// The same with them. Null if there are none.
    std::shared_ptr<const Bend> bend;
    std::shared_ptr<const io::Optics> optics;

    [[nodiscard]] Placement then(const PointMap& next) const {
        return {original, map.then(next), bend ? std::make_shared<const Bend>(bend->then(Bend::of(next))) : nullptr,
                optics};
    }
    [[nodiscard]] Placement then(const Bend& next) const {
        return {original, map, std::make_shared<const Bend>((bend ? *bend : Bend::of(map)).then(next)), optics};
    }
    [[nodiscard]] Hash hash() const { return hash_of(original, map, bend ? bend->hash : 0); }

    // Exact, between sides and the picture's pixels.
    [[nodiscard]] Point place_of(Point sides) const {
        return bend ? bend->forwards(sides * longer_side()) : map.forwards(sides * longer_side());
    }
    [[nodiscard]] Point sides_at(Point place) const {
        return (bend ? bend->backwards(place) : map.backwards(place)) * (1 / longer_side());
    }

    [[nodiscard]] double longer_side() const { return std::max(original.width, original.height); }

    [[nodiscard]] Point in_sides(Point fraction) const {
        return {fraction.x * original.width / longer_side(), fraction.y * original.height / longer_side()};
    }
    [[nodiscard]] Point in_fractions(Point sides) const {
        return {sides.x * longer_side() / original.width, sides.y * longer_side() / original.height};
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
