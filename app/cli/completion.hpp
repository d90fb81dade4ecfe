#pragma once

#include "app/cli/command_line.hpp"

namespace lorikeet::cli {

/// What the last of `words` could become; they are those after the program's name. A shell offers files if there is
/// nothing.
std::vector<std::string> completions(const CommandHelp& program, std::span<const std::string> words);

} // namespace lorikeet::cli
