#pragma once

#include "engine/filters/step.hpp"

#include <filesystem>

namespace lorikeet::ui {

/// Whether a file is a preset, a LUT or a kernel, by its extension.
bool is_step_file(const std::filesystem::path& file);

/// The steps that such a file stands for. Throws an Error.
filters::Recipe read_step_file(const std::filesystem::path& file);

} // namespace lorikeet::ui
