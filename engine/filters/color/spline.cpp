#include "engine/filters/color/spline.hpp"

#include "engine/core/error.hpp"

#include <algorithm>
#include <cmath>

namespace lorikeet::filters {
namespace {

struct Chord {
    double width;
    double slope;
};

/// A weighted harmonic mean, which is level at a peak.
double inner_slope(Chord before, Chord after) {
    if (before.slope * after.slope <= 0) {
        return 0;
    }
    const double first = 2 * after.width + before.width;
    const double second = after.width + 2 * before.width;
    return (first + second) / (first / before.slope + second / after.slope);
}

/// That of the parabola through the last three points, held within what stays monotone.
double end_slope(Chord outer, Chord inner) {
    const double slope =
        ((2 * outer.width + inner.width) * outer.slope - outer.width * inner.slope) / (outer.width + inner.width);
    return std::clamp(slope, std::min(0.0, 3 * outer.slope), std::max(0.0, 3 * outer.slope));
}

} // namespace

MonotoneSpline::MonotoneSpline(const std::vector<double>& coordinates) {
    constexpr std::size_t most_points = 256;
    if (coordinates.size() % 2 != 0 || coordinates.size() < 4 || coordinates.size() > 2 * most_points) {
        throw UsageError("needs from 2 to 256 points, each an x and a y");
    }
    for (std::size_t i = 0; i < coordinates.size(); i += 2) {
        knots_.push_back({coordinates[i], coordinates[i + 1], 0});
    }
    std::ranges::sort(knots_, {}, &Knot::x);
    std::vector<Chord> chords;
    for (std::size_t i = 1; i < knots_.size(); ++i) {
        const double width = knots_[i].x - knots_[i - 1].x;
        if (width < 1e-9) {
            throw UsageError("has two points with the same x");
        }
        chords.push_back({width, (knots_[i].y - knots_[i - 1].y) / width});
    }
    for (std::size_t i = 1; i < chords.size(); ++i) {
        knots_[i].slope = inner_slope(chords[i - 1], chords[i]);
    }
    const std::size_t second = chords.size() > 1 ? 1 : 0;
    knots_.front().slope = end_slope(chords.front(), chords[second]);
    knots_.back().slope = end_slope(chords.back(), chords[chords.size() - 1 - second]);
}

double MonotoneSpline::operator()(double x) const {
    const auto right = std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, x, {}, &Knot::x);
    const Knot& left = right[-1];
    const double width = right->x - left.x;
    const double t = std::clamp((x - left.x) / width, 0.0, 1.0);
    return std::lerp(left.y, right->y, t * t * (3 - 2 * t)) +
           width * t * (1 - t) * (left.slope * (1 - t) - right->slope * t);
}

} // namespace lorikeet::filters
