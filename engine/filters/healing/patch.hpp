#pragma once

#include "engine/core/image/point_map.hpp"

#include <optional>
#include <vector>

namespace lorikeet::filters {

constexpr std::size_t most_patches = 500;
constexpr std::size_t most_patch_points = 2000;
constexpr double largest_patch_radius = 0.25;

/// A spot, or a stroke, that is to be healed. Places are fractions of the original, and the radius is in sides.
struct Patch {
    std::vector<Point> path;
    double radius = 0;
    /// Where the texture for the path's first point comes from. Without it, a source is searched for.
    std::optional<Point> source;
};

/// The two settings of `heal`. `spots` has x, y and a radius for each point, and a radius of 0 goes on with the stroke
/// before. `sources` has x and y for each patch, -1 -1 for none, and may end early.
struct PatchLists {
    std::vector<double> spots;
    std::vector<double> sources;

    static PatchLists of(const std::vector<Patch>& patches);
    /// Throws a UsageError.
    [[nodiscard]] std::vector<Patch> patches() const;
};

double distance_to_path(const std::vector<Point>& path, Point point);

} // namespace lorikeet::filters
