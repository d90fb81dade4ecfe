#pragma once

#include "engine/core/image.hpp"

namespace lorikeet::filters {

/// The standard deviation of a picture's noise in levels of 255, judged by its flattest parts. It is zero for a picture
/// that is too small to tell.
double estimate_noise(const Image& image);

} // namespace lorikeet::filters
