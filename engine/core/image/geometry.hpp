#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lorikeet {

template <class Integer>
constexpr Integer divide_up(Integer value, Integer divisor) {
    return (value + divisor - 1) / divisor;
}

template <class Integer>
constexpr Integer round_up(Integer value, Integer multiple) {
    return divide_up(value, multiple) * multiple;
}

inline int round_to_int(double value) {
    return static_cast<int>(std::lround(value));
}

struct Size {
    int width = 0;
    int height = 0;

    [[nodiscard]] constexpr std::int64_t area() const { return std::int64_t{width} * height; }
    /// Rounded to whole pixels, and never to none.
    [[nodiscard]] Size scaled(double scale) const {
        return {std::max(1, round_to_int(width * scale)), std::max(1, round_to_int(height * scale))};
    }
    bool operator==(const Size&) const = default;
};

/// Covers the pixels from (x, y) up to, but not including, (right, bottom).
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    static constexpr Rect of(Size size) { return {0, 0, size.width, size.height}; }
    static constexpr Rect between(int left, int top, int right, int bottom) {
        return {left, top, right - left, bottom - top};
    }

    [[nodiscard]] constexpr int right() const { return x + width; }
    [[nodiscard]] constexpr int bottom() const { return y + height; }
    [[nodiscard]] constexpr Size size() const { return {width, height}; }
    [[nodiscard]] constexpr std::int64_t area() const { return size().area(); }
    [[nodiscard]] constexpr bool empty() const { return width <= 0 || height <= 0; }

    [[nodiscard]] constexpr bool contains(const Rect& other) const {
        return other.x >= x && other.y >= y && other.right() <= right() && other.bottom() <= bottom();
    }
    [[nodiscard]] constexpr Rect moved(int dx, int dy) const { return {x + dx, y + dy, width, height}; }
    [[nodiscard]] constexpr Rect grown(int dx, int dy) const {
        return between(x - dx, y - dy, right() + dx, bottom() + dy);
    }
    [[nodiscard]] constexpr Rect united(const Rect& other) const {
        if (empty() || other.empty()) {
            return empty() ? other : *this;
        }
        return between(std::min(x, other.x), std::min(y, other.y), std::max(right(), other.right()),
                       std::max(bottom(), other.bottom()));
    }
    /// It may be empty.
    [[nodiscard]] constexpr Rect intersected(const Rect& other) const {
        return between(std::max(x, other.x), std::max(y, other.y), std::min(right(), other.right()),
                       std::min(bottom(), other.bottom()));
    }
    /// The pixels of `bounds` that stand in for this rectangle when edges repeat. Never empty.
    [[nodiscard]] constexpr Rect clamped(const Rect& bounds) const {
        return between(std::clamp(x, bounds.x, bounds.right() - 1), std::clamp(y, bounds.y, bounds.bottom() - 1),
                       std::clamp(right(), bounds.x + 1, bounds.right()),
                       std::clamp(bottom(), bounds.y + 1, bounds.bottom()));
    }
    bool operator==(const Rect&) const = default;
};

} // namespace lorikeet
