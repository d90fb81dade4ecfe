#pragma once

#include "app/cli/commands.hpp"

/// The commands and their options are declared once. Parsing, --help, the manual and the completions come from that.
namespace lorikeet::cli {

struct OptionHelp {
    /// Such as "-o" and "--output", or "INPUT" for a positional one.
    std::vector<std::string> names;
    /// Such as "FILE"; empty for a flag.
    std::string value;
    std::vector<std::string> choices;
    std::string help;
    bool is_required = false;
    bool is_repeated = false;
    /// Every command takes it.
    bool is_common = false;

    [[nodiscard]] bool is_positional() const { return !names.front().starts_with('-'); }
};

struct CommandHelp {
    std::string name;
    std::string summary;
    std::vector<OptionHelp> options;
    std::vector<CommandHelp> commands;
};

CommandHelp describe_commands();

/// Throws a UsageError, or whatever the command does.
ExitStatus run_command_line(int argc, char** argv);

} // namespace lorikeet::cli
