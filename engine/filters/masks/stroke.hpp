#pragma once

#include "engine/core/hash.hpp"
#include "engine/core/image/image.hpp"
#include "engine/filters/param.hpp"
#include "engine/filters/placement.hpp"

#include <span>
#include <stop_token>

namespace lorikeet::filters {

struct Brush {
    /// In sides.
    double radius = 0.03;
    double softness = 0.5;
    double flow = 1;
    bool erases = false;
};

struct Dab {
    /// In fractions of the original.
    Point place;
    double pressure = 1;
};

/// One sweep of a brush. It never changes, and copies share its points.
class Stroke {
public:
    /// There must be a dab.
    Stroke(const Brush& brush, std::vector<Dab> dabs);
    /// From the settings of the kind `brush`; nothing if they have no points. Throws UsageError.
    static std::optional<Stroke> of(const Settings& settings);

    [[nodiscard]] const Brush& brush() const { return brush_; }
    [[nodiscard]] const std::vector<Dab>& dabs() const { return *dabs_; }
    [[nodiscard]] Hash hash() const { return hash_; }
    /// The pixels that it may touch.
    [[nodiscard]] Rect bounds(const Placement& placement) const;

    bool operator==(const Stroke& other) const { return hash_ == other.hash_; }

private:
    Brush brush_;
    std::shared_ptr<const std::vector<Dab>> dabs_;
    Hash hash_;
    /// The corners of the box around its points.
    Point least_;
    Point most_;
};

// A canvas is an 8-bit image, in the form that painted_weights() reads.

void clear_canvas(const Image& canvas);
/// Paints the strokes over what the canvas holds. Throws Cancelled.
void paint_strokes(std::span<const Stroke> strokes, const Placement& placement, const ImagePart& canvas,
                   const std::stop_token& stop);

} // namespace lorikeet::filters
