#pragma once

#include <ctime>

namespace lorikeet::platform {

/// std::localtime for any thread.
std::tm local_time(std::time_t time);

} // namespace lorikeet::platform
