#include "engine/filters/healing/patch.hpp"

#include "engine/core/error.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

constexpr Point no_source{-1, -1};

} // namespace

PatchLists PatchLists::of(const std::vector<Patch>& patches) {
    PatchLists lists;
    for (const Patch& patch : patches) {
        for (const Point& point : patch.path) {
            lists.spots.insert(lists.spots.end(), {point.x, point.y, &point == patch.path.data() ? patch.radius : 0});
        }
        const Point source = patch.source.value_or(no_source);
        lists.sources.insert(lists.sources.end(), {source.x, source.y});
    }
    return lists;
}

std::vector<Patch> PatchLists::patches() const {
    if (spots.size() % 3 != 0 || (!spots.empty() && spots[2] == 0)) {
        throw UsageError("spots needs x, y and a radius for each spot, as in 0.4 0.25 0.01");
    }
    std::vector<Patch> all;
    for (std::size_t i = 0; i < spots.size(); i += 3) {
        if (spots[i + 2] > largest_patch_radius) {
            throw UsageError(fmt::format("a spot's radius can be at most {} of the longer side, not {}",
                                         largest_patch_radius, spots[i + 2]));
        }
        if (spots[i + 2] > 0) {
            all.push_back({.radius = spots[i + 2]});
        }
        all.back().path.push_back({spots[i], spots[i + 1]});
    }
    if (all.size() > most_patches || spots.size() / 3 > most_patch_points) {
        throw UsageError(fmt::format("a step can have at most {} spots and strokes, with {} points in all",
                                     most_patches, most_patch_points));
    }
    if (sources.size() % 2 != 0 || sources.size() > 2 * all.size()) {
        throw UsageError("sources needs x and y for each spot or stroke, and -1 -1 where one is to be found");
    }
    for (std::size_t i = 0; i < sources.size(); i += 2) {
        if (const Point source{sources[i], sources[i + 1]}; source != no_source) {
            all[i / 2].source = source;
        }
    }
    return all;
}

double distance_to_path(const std::vector<Point>& path, Point point) {
    double least = (point - path.front()).length();
    for (std::size_t i = 1; i < path.size(); ++i) {
        const Point segment = path[i] - path[i - 1];
        const Point from = point - path[i - 1];
        const double along =
            (from.x * segment.x + from.y * segment.y) / std::max(segment.x * segment.x + segment.y * segment.y, 1e-30);
        least = std::min(least, (from - segment * std::clamp(along, 0.0, 1.0)).length());
    }
    return least;
}

} // namespace lorikeet::filters
