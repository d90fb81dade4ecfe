#pragma once

#include "app/cli/command_line.hpp"

namespace lorikeet::cli {

/// The lines of lorikeet-cli(1), in roff.
std::vector<std::string> manual_page(const CommandHelp& program);

} // namespace lorikeet::cli
