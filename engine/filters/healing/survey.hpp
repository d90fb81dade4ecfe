#pragma once

#include "engine/core/image/image.hpp"
#include "engine/filters/glsl.hpp"
#include "engine/filters/healing/patch.hpp"
#include "engine/filters/placement.hpp"

namespace lorikeet::filters {

/// Looks at the surroundings of patches in a picture. All places and lengths that it gives are in sides.
class PatchSurvey {
public:
    /// `softness` is the width of a patch's fading edge, over its radius.
    PatchSurvey(Image picture, const Placement& placement, std::vector<Patch> patches, double softness);

    [[nodiscard]] const std::vector<Point>& path(std::size_t patch) const { return patches_[patch].path; }
    /// Where its edge has faded out.
    [[nodiscard]] double outer_radius(std::size_t patch) const;

    /// From the patch to its own source, or else to the place nearby whose surroundings are most like its own.
    [[nodiscard]] Point step_to_source(std::size_t patch) const;

    struct RimPoint {
        Point place;
        /// The picture there, less the picture one step further.
        shaders::vec3 difference;
    };
    [[nodiscard]] std::vector<RimPoint> rim(std::size_t patch, Point step) const;

private:
    class Search;

    [[nodiscard]] bool is_inside(Point place) const;
    /// The mean over a square, from `taps` times `taps` pixels.
    [[nodiscard]] shaders::vec3 color_at(Point place, double side, int taps) const;
    /// The patches that come within `reach` of this one's path, itself included.
    [[nodiscard]] std::vector<const Patch*> neighbours(std::size_t patch, double reach) const;
    /// Evenly spread points at that distance from the path, which lie in the picture and in no patch.
    [[nodiscard]] std::vector<Point> outline(std::size_t patch, double distance) const;
    [[nodiscard]] Point in_whole_pixels(Point step) const;

    Image picture_;
    PointMap to_pixels_;
    double pixel_;
    std::vector<Patch> patches_;
    double softness_;
};

} // namespace lorikeet::filters
