#include "engine/core/text/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

namespace lorikeet {
namespace {

constexpr std::string_view white_space = " \t\r\n";

/// Swapping two neighbours counts as one edit, being the commonest slip.
std::size_t edit_distance(std::string_view from, std::string_view to) {
    std::vector<std::vector<std::size_t>> cost(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    std::iota(cost[0].begin(), cost[0].end(), 0);
    for (std::size_t i = 1; i <= from.size(); ++i) {
        cost[i][0] = i;
        for (std::size_t j = 1; j <= to.size(); ++j) {
            cost[i][j] = std::min(
                {cost[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1), cost[i - 1][j] + 1, cost[i][j - 1] + 1});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost.back().back();
}

} // namespace

std::string to_utf8(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return {text.begin(), text.end()};
}

std::filesystem::path to_path(std::string_view utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

std::string lower_case(std::string_view ascii) {
    std::string result(ascii);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return result;
}

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(white_space), text.size()));
    return text.substr(0, text.find_last_not_of(white_space) + 1);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    return fmt::format("{}", fmt::join(parts, separator));
}

std::vector<std::string_view> words(std::string_view text) {
    std::vector<std::string_view> result;
    for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(result.back().size()))) {
        result.push_back(text.substr(0, text.find_first_of(white_space)));
    }
    return result;
}

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, text.size()));
    return line;
}

std::vector<std::string_view> lines(std::string_view text) {
    std::vector<std::string_view> result;
    while (!text.empty()) {
        result.push_back(take_line(text));
    }
    return result;
}

std::optional<double> parse_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) {
        text.remove_prefix(1);
    }
    double value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(value)) {
        return std::nullopt;
    }
    return value;
}

std::string american(std::string_view name) {
    std::string spelt = lower_case(name);
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> spellings{
        {{"colour", "color"}, {"grey", "gray"}, {"centre", "center"}}};
    for (const auto& [british, ours] : spellings) {
        if (const std::size_t at = spelt.find(british); at != std::string::npos) {
            spelt.replace(at, british.size(), ours);
        }
    }
    return spelt;
}

std::string nearest(std::string_view word, const std::vector<std::string>& choices) {
    const std::string typed = lower_case(word.substr(0, 64));
    // A choice that is a slip away, contains the word or is contained in it, beats one that is merely short.
    return *std::ranges::min_element(choices, {}, [&](const std::string& choice) {
        const bool related = std::min(typed.size(), choice.size()) >= 3 &&
                             (choice.find(typed) != std::string::npos || typed.find(choice) != std::string::npos);
        const std::size_t edits = edit_distance(typed, choice);
        const bool is_slip = 4 * edits <= typed.size();
        return std::pair(!related && !is_slip, edits);
    });
}

} // namespace lorikeet
