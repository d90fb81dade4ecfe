#pragma once

#include <string>

namespace lorikeet::io {

/// What a photo was taken with, as far as its EXIF says. What it does not say is empty, or zero.
struct Optics {
    std::string camera_maker;
    std::string camera;
    std::string lens;
    /// In millimetres.
    double focal_length = 0;
    double f_number = 0;
};

} // namespace lorikeet::io
