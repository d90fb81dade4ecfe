#pragma once

#include <vector>

namespace lorikeet::filters {

/// The piecewise cubic of Fritsch and Carlson (PCHIP): it rises or falls only where its points do. It is level beyond
/// the first point and the last.
class MonotoneSpline {
public:
    /// From x y x y ..., in any order of x. Throws UsageError.
    explicit MonotoneSpline(const std::vector<double>& coordinates);

    double operator()(double x) const;

private:
    struct Knot {
        double x;
        double y;
        double slope;
    };

    std::vector<Knot> knots_;
};

} // namespace lorikeet::filters
