#pragma once

#include "engine/filters/color/white_point.hpp"
#include "engine/io/sensor.hpp"

/// What a camera's numbers mean under a light. A *neutral* is what it sees of something grey, with green at 1.
namespace lorikeet::filters {

using Triple = std::array<double, 3>;

Triple neutral_of(const io::Sensor& sensor, const WhitePoint& light);
/// The nearest that is within WhitePoint's range.
WhitePoint light_of(const io::Sensor& sensor, const Triple& neutral);

/// From the camera's colours, each divided by the neutral, to linear sRGB. Grey stays grey.
io::Matrix3 balanced_to_srgb(const io::Sensor& sensor, const Triple& neutral);

/// Of each colour's samples in a part of an undeveloped picture, from 0 for black to 1.
Triple mean_levels(const io::Sensor& sensor, const Image& samples, const Rect& part);

} // namespace lorikeet::filters
