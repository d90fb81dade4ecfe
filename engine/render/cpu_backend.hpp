#pragma once

#include "engine/render/task.hpp"

namespace lorikeet::render {

void render_on_cpu(const Task& task);

} // namespace lorikeet::render
