#pragma once

#include <string_view>

namespace lorikeet {

/// Such as "1.2.3".
std::string_view version();

} // namespace lorikeet
