#pragma once

#include "engine/filters/placement.hpp"

#include <array>
#include <span>

namespace lorikeet::filters {

/// A turn of the camera, in degrees. Its lens is taken to be a usual wide one, of 28 mm on a full frame.
struct Viewpoint {
    double up = 0;
    double across = 0;
    double clockwise = 0;

    static constexpr double most_tilt = 45;

    /// What it does to a picture of that size, whose middle stays where it is.
    [[nodiscard]] Bend bend(Size size) const;

    using Line = std::array<Point, 2>;
    /// The least turn that makes each line upright or level, whichever it is nearer to.
    static Viewpoint straightening(std::span<const Line> lines, Size size);
};

} // namespace lorikeet::filters
