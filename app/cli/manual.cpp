#include "app/cli/manual.hpp"

#include "engine/core/text/text.hpp"
#include "engine/core/version.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

using Lines = std::vector<std::string>;

std::string escaped(std::string_view text) {
    std::string result = text.starts_with('.') ? R"(\&)" : "";
    for (const char letter : text) {
        const std::map<char, const char*> escapes{{'-', R"(\-)"}, {'\\', R"(\e)"}, {'\'', R"(\(aq)"}};
        result += escapes.contains(letter) ? escapes.at(letter) : std::string(1, letter);
    }
    return result;
}

void add_entry(Lines& lines, std::string_view term, std::string_view value, std::string_view help) {
    lines.insert(lines.end(),
                 {".TP", fmt::format(R"(\fB{}\fR \fI{}\fR)", escaped(term), escaped(value)), escaped(help)});
}

void add_options(Lines& lines, const CommandHelp& command, bool common) {
    for (const OptionHelp& option : command.options) {
        if (option.is_common == common) {
            const std::string value = option.choices.empty() ? option.value : join(option.choices, "|");
            add_entry(lines, join(option.names, ", "), option.is_positional() ? "" : value, option.help);
        }
    }
}

void add_commands(Lines& lines, const CommandHelp& parent, const std::string& prefix) {
    for (const CommandHelp& command : parent.commands) {
        if (!command.commands.empty()) {
            add_commands(lines, command, prefix + command.name + " ");
            continue;
        }
        std::string usage = prefix + command.name;
        for (const OptionHelp& option : command.options) {
            if (option.is_positional()) {
                usage += fmt::format(" {}{}", option.names.front(), option.is_repeated ? "..." : "");
            } else if (option.is_required) {
                usage += fmt::format(" {} {}", option.names.front(), option.value);
            }
        }
        lines.insert(lines.end(), {".SS " + escaped(usage), escaped(command.summary) + "."});
        add_options(lines, command, false);
    }
}

void add_filters(Lines& lines) {
    lines.insert(lines.end(), {".SH FILTERS", R"(A step is \fIname\fR or \fIname\fB:\fIkey\fB=\fIvalue\fB,\fR...)",
                               R"(\fBlorikeet\-cli filters\fR gives each setting's range and default.)"});
    for (const filters::Filter& filter : filters::registry()) {
        std::vector<std::string> keys;
        std::ranges::transform(recipe::params_of(filter), std::back_inserter(keys), &filters::Param::name);
        add_entry(lines, filter.name, join(keys, ", "), filter.help);
    }
}

} // namespace

Lines manual_page(const CommandHelp& program) {
    Lines lines{fmt::format(R"(.TH LORIKEET\-CLI 1 "" "Lorikeet {}" "User Commands")", version()),
                ".nh",
                ".ad l",
                ".SH NAME",
                R"(lorikeet\-cli \- photo filters and neural networks on any Vulkan GPU, or on none)",
                ".SH SYNOPSIS",
                R"(\fBlorikeet\-cli\fR \fICOMMAND\fR [\fIOPTION\fR]...)",
                ".SH EXAMPLE",
                escaped("lorikeet-cli apply photo.jpg -o out.jpg -f hue:degrees=36 -f blur:sigma=2"),
                ".SH COMMANDS"};
    add_commands(lines, program, "");
    lines.emplace_back(".SH OPTIONS OF EVERY COMMAND");
    add_options(lines, program.commands.front(), true);
    add_filters(lines);
    lines.insert(lines.end(), {".SH EXIT STATUS", "0 if all was done, 1 if some work failed, 2 for wrong usage.",
                               ".SH SEE ALSO", R"(\fBlorikeet\fR(1), and the pages in \fIshare/doc/lorikeet\fR.)"});
    return lines;
}

} // namespace lorikeet::cli
