#pragma once

#include "engine/filters/operation.hpp"

#include <functional>
#include <vector>

/// Linear filters that work on one axis at a time.
namespace lorikeet::filters {

enum class Axis : std::uint8_t { horizontal, vertical };

/// `weights` are an odd number, centred on the pixel.
AreaOp convolve_axis(Size size, Axis axis, const std::vector<float>& weights);

/// The same along rows and then along columns, without a trip through the GPU's memory in between.
constexpr int widest_in_one_pass = 8;
AreaOp convolve_both_axes(Size size, const std::vector<float>& weights);

/// How each result along an axis is made of input pixels.
struct Resampling {
    int length = 0;
    /// Result i is centred on input pixel `first_centre + i * step`.
    double first_centre = 0;
    double step = 1;
    /// `weight` is asked about the pixels nearer than this to the centre. The weights are then made to sum to 1.
    double reach = 1;
    std::function<double(double offset)> weight;
    /// Leaves out what lies past the far edge, rather than repeat the edge.
    bool stops_at_edge = false;
};

AreaOp resample_axis(Size input, Axis axis, const Resampling& resampling);

enum class Interpolation : std::uint8_t { lanczos, cubic, linear, nearest };

/// Antialiased, but for `nearest`. Nothing if the sizes are equal.
Operations resize(Size input, Size output, Interpolation interpolation);

/// Within a fraction of a level of the true Gaussian, at a cost that does not grow with sigma.
Operations gaussian(Size size, double sigma);

} // namespace lorikeet::filters
