#pragma once

#include "engine/nn/program/program.hpp"

#include <string>

namespace lorikeet::nn {

/// How to resize one axis, in the terms of ONNX's Resize.
struct Interpolation {
    std::string mode = "cubic";
    std::string coordinates = "half_pixel";
    std::string rounding = "round_prefer_floor";
    double cubic_a = -0.5;
    bool antialias = false;
    bool exclude_outside = false;
    /// For tf_crop_and_resize, as fractions of the axis. Results outside the axis get no taps.
    double crop_start = 0;
    double crop_end = 1;
};

Taps interpolation_taps(const Interpolation& how, std::size_t axis, std::int64_t from, std::int64_t to, double scale);

} // namespace lorikeet::nn
