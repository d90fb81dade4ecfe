#include "engine/filters/separable/blur_bytes.hpp"
#include "engine/filters/separable/separable.hpp"

#include <numeric>

namespace lorikeet::filters {
namespace {

/// What lies beyond this many sigmas weighs 0.02 % a side: 0.06 of a level.
constexpr double reach_in_sigmas = 3.5;

double bell(double offset, double sigma) {
    return std::exp(-0.5 * offset * offset / (sigma * sigma));
}

double cubic_b_spline(double offset) {
    const double x = std::abs(offset);
    return x < 1 ? (4 + (3 * x - 6) * x * x) / 6 : (2 - x) * (2 - x) * (2 - x) / 6;
}

Operations at_full_size(Size size, double sigma) {
    const int radius = int(std::ceil(reach_in_sigmas * sigma));
    std::vector<float> weights;
    for (int offset = -radius; offset <= radius; ++offset) {
        weights.push_back(float(bell(offset, std::max(sigma, 0.01))));
    }
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (float& weight : weights) {
        weight = float(weight / total);
    }
    const bool is_one_pass = radius <= widest_in_one_pass;
    AreaOp last = is_one_pass ? convolve_both_axes(size, weights) : convolve_axis(size, Axis::vertical, weights);
    last.shortcuts = offer(AreaShortcuts{.byte_rows = blur_bytes(weights), .is_second_half = !is_one_pass});
    return is_one_pass ? Operations{last} : Operations{convolve_axis(size, Axis::horizontal, weights), last};
}

/// A wide blur leaves no fine detail, so it is computed at every `step`th pixel and filled in with a B-spline.
Operations on_a_grid(Size size, double sigma, int step) {
    // The spline blurs too, with a variance of step^2 / 3, and variances add.
    const double remaining = std::sqrt(sigma * sigma - step * step / 3.0);
    // The grid starts one point before the image and ends two after it, as far as the spline reaches.
    const auto down = [&](int length) {
        return Resampling{.length = (length - 1) / step + 4,
                          .first_centre = -double(step),
                          .step = double(step),
                          .reach = std::ceil(reach_in_sigmas * remaining) + 0.5,
                          .weight = [=](double offset) { return bell(offset, remaining); }};
    };
    const auto up = [&](int length) {
        return Resampling{
            .length = length, .first_centre = 1, .step = 1.0 / step, .reach = 2, .weight = cubic_b_spline};
    };
    const AreaOp fewer_rows = resample_axis(size, Axis::vertical, down(size.height));
    const AreaOp grid = resample_axis(fewer_rows.size, Axis::horizontal, down(size.width));
    const AreaOp full_rows = resample_axis(grid.size, Axis::horizontal, up(size.width));
    return {fewer_rows, grid, full_rows, resample_axis(full_rows.size, Axis::vertical, up(size.height))};
}

} // namespace

Operations gaussian(Size size, double sigma) {
    // Two grid points a sigma keep the spline's error under a tenth of a level.
    const int step = int(sigma / 2);
    if (sigma == 0) {
        return {};
    }
    return step < 3 ? at_full_size(size, sigma) : on_a_grid(size, sigma, step);
}

} // namespace lorikeet::filters
