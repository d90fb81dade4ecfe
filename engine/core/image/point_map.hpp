#pragma once

#include "engine/core/image/geometry.hpp"

namespace lorikeet {

/// In pixels, not rounded: the first pixel covers (0, 0) to (1, 1).
struct Point {
    double x = 0;
    double y = 0;

    friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
    friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
    friend Point operator*(Point p, double factor) { return {p.x * factor, p.y * factor}; }
    [[nodiscard]] double length() const { return std::sqrt(x * x + y * y); }
    bool operator==(const Point&) const = default;
};

/// The pixels that the box between two points touches, when it is grown by `margin`.
inline Rect pixels_around(Point a, Point b, Point margin) {
    const auto whole = [](double at) { return int(std::floor(std::clamp(at, -1e8, 1e8))); };
    return Rect::between(whole(std::min(a.x, b.x) - margin.x), whole(std::min(a.y, b.y) - margin.y),
                         whole(std::max(a.x, b.x) + margin.x) + 1, whole(std::max(a.y, b.y) + margin.y) + 1);
}

/// Where the points of one picture lie in another that was made from it. The default moves nothing.
struct PointMap {
    /// Where a step to the right, a step down and the origin go.
    Point across{1, 0};
    Point down{0, 1};
    Point origin;

    static PointMap stretch(Size from, Size to) {
        return {{double(to.width) / from.width, 0}, {0, double(to.height) / from.height}};
    }
    /// Turns or mirrors by `across` and `down`, and takes the middle of one picture to that of the other.
    static PointMap about_middle(Point across, Point down, Size from, Size to) {
        const Point middle = PointMap{across, down}.forwards({from.width / 2.0, from.height / 2.0});
        return {across, down, {to.width / 2.0 - middle.x, to.height / 2.0 - middle.y}};
    }

    [[nodiscard]] Point forwards(Point p) const {
        return {origin.x + p.x * across.x + p.y * down.x, origin.y + p.x * across.y + p.y * down.y};
    }
    [[nodiscard]] Point backwards(Point p) const {
        const Point from{p.x - origin.x, p.y - origin.y};
        const double determinant = across.x * down.y - across.y * down.x;
        return {(from.x * down.y - from.y * down.x) / determinant,
                (from.y * across.x - from.x * across.y) / determinant};
    }
    [[nodiscard]] PointMap inverse() const {
        const PointMap linear{across, down};
        return {linear.backwards({1, 0}), linear.backwards({0, 1}), backwards({})};
    }
    [[nodiscard]] PointMap then(const PointMap& next) const {
        const PointMap linear{next.across, next.down};
        return {linear.forwards(across), linear.forwards(down), next.forwards(origin)};
    }
    /// Whether rows become columns, as in a quarter turn.
    [[nodiscard]] bool swaps_axes() const { return std::abs(across.y * down.x) > std::abs(across.x * down.y); }
};

} // namespace lorikeet
