#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lorikeet {

std::string to_utf8(const std::filesystem::path& path);
std::filesystem::path to_path(std::string_view utf8);

std::string lower_case(std::string_view ascii);
std::string_view trimmed(std::string_view text);
std::string join(const std::vector<std::string>& parts, std::string_view separator);

/// The runs of characters between white space.
std::vector<std::string_view> words(std::string_view text);

/// Removes the first line from a text and returns it. Lines end in LF, CRLF or CR.
std::string_view take_line(std::string_view& text);
std::vector<std::string_view> lines(std::string_view text);

/// A finite number that takes up all of `text`, with a decimal point whatever the locale.
std::optional<double> parse_number(std::string_view text);

/// In lower case, with "colour", "grey" and "centre" as names are spelt here.
std::string american(std::string_view name);

/// The choice that is the fewest edits away from `word`. There must be at least one.
std::string nearest(std::string_view word, const std::vector<std::string>& choices);

} // namespace lorikeet
