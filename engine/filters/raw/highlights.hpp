#pragma once

#include "engine/filters/operation.hpp"
#include "engine/io/sensor.hpp"

namespace lorikeet::filters {

/// For a grid over an undeveloped picture: the camera colour that borders on what has clipped. Then the grid's size.
std::vector<float> survey_highlights(const io::Sensor& sensor, const Image& samples);

/// On camera colours of that size.
PixelOp rebuilt_highlights(const io::Sensor& sensor, const TableData& survey, Size size);

} // namespace lorikeet::filters
