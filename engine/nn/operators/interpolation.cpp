#include "engine/nn/operators/interpolation.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace lorikeet::nn {
namespace {

/// Result i lies at `first + i * step` of the source.
struct Placement {
    double first = 0;
    double step = 0;
};

Placement place(const Interpolation& how, double from, double to, double scale) {
    const std::string& mode = how.coordinates;
    if (mode == "asymmetric") {
        return {0, 1 / scale};
    }
    if (mode == "tf_half_pixel_for_nn") {
        return {0.5 / scale, 1 / scale};
    }
    if (mode == "align_corners" || mode == "tf_crop_and_resize") {
        const double start = how.crop_start * (from - 1);
        const double end = how.crop_end * (from - 1);
        if (to == 1) {
            return {mode == "align_corners" ? 0 : (start + end) / 2};
        }
        return {start, (end - start) / (scale * from - 1)};
    }
    if (mode == "pytorch_half_pixel" && to == 1) {
        return {};
    }
    const double shift = mode == "half_pixel_symmetric" ? from / 2 * (1 - to / (scale * from)) : 0;
    return {shift + 0.5 / scale - 0.5, 1 / scale};
}

double nearest(const std::string& rounding, double position) {
    // Rounding errors must not decide a tie.
    constexpr double slack = 1e-7;
    if (rounding == "floor" || rounding == "round_prefer_ceil") {
        return std::floor(position + slack + (rounding == "floor" ? 0 : 0.5));
    }
    return std::ceil(position - slack - (rounding == "ceil" ? 0 : 0.5));
}

double weight_at(const Interpolation& how, double distance) {
    const double a = how.cubic_a;
    const double d = std::abs(distance);
    if (how.mode == "linear") {
        return std::max(1 - d, 0.0);
    }
    if (d >= 2) {
        return 0;
    }
    return d <= 1 ? ((a + 2) * d - (a + 3)) * d * d + 1 : ((d - 5) * d + 8) * d * a - 4 * a;
}

} // namespace

Taps interpolation_taps(const Interpolation& how, std::size_t axis, std::int64_t from, std::int64_t to, double scale) {
    const Placement placement = place(how, double(from), double(to), scale);
    const double squeeze = how.antialias ? std::clamp(scale, 1e-9, 1.0) : 1;
    const auto reach = std::int64_t(std::ceil((how.mode == "cubic" ? 2 : 1) / squeeze));
    const bool stretches = how.coordinates == "align_corners" || how.coordinates == "tf_crop_and_resize";
    Taps taps = Taps::blank(axis, to, how.mode == "nearest" ? 1 : 2 * reach, stretches ? 0 : placement.step);
    const auto inside = [&](double position) { return std::int32_t(std::clamp(position, 0.0, double(from - 1))); };
    for (std::int64_t i = 0; i < to; ++i) {
        const double centre = placement.first + double(i) * placement.step;
        const std::span row = std::span(taps.taps).subspan(i * taps.each, taps.each);
        const bool within = centre > -1e-7 && centre < double(from - 1) + 1e-7;
        if (!std::isfinite(centre) || (how.coordinates == "tf_crop_and_resize" && !within)) {
            continue;
        }
        if (how.mode == "nearest") {
            row.front() = {inside(nearest(how.rounding, centre)), 1};
            continue;
        }
        double total = 0;
        for (double position = std::floor(centre) - double(reach) + 1; Taps::Tap& tap : row) {
            const bool left_out = how.exclude_outside && position != inside(position);
            tap = {inside(position), left_out ? 0 : float(weight_at(how, (position - centre) * squeeze))};
            total += tap.weight;
            ++position;
        }
        for (Taps::Tap& tap : row) {
            tap.weight = float(tap.weight / total);
        }
    }
    return taps;
}

} // namespace lorikeet::nn
