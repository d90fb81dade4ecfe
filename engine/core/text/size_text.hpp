#pragma once

#include "engine/core/image/geometry.hpp"

#include <string_view>

namespace lorikeet {

/// From "6000x4000". Throws a UsageError about the option `name`, or an Error if it is past the pixel limit.
Size parse_size(std::string_view text, std::string_view name);

} // namespace lorikeet
