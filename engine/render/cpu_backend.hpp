#pragma once

#include "engine/render/task.hpp"

namespace lorikeet::render {

/// Returns each pass's share of the wall time, in milliseconds.
std::vector<double> render_on_cpu(const Task& task);

} // namespace lorikeet::render
