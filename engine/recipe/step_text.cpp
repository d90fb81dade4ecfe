#include "engine/recipe/step_text.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
namespace {

std::vector<std::string_view> split_outside_quotes(std::string_view text) {
    std::vector<std::string_view> parts;
    bool quoted = false;
    std::size_t start = 0;
    for (std::size_t i = 0; i <= text.size(); ++i) {
        if (i == text.size() || (text[i] == ',' && !quoted)) {
            parts.push_back(trimmed(text.substr(start, i - start)));
            start = i + 1;
        } else if (text[i] == '"') {
            quoted = !quoted;
        }
    }
    if (quoted) {
        throw UsageError("a double quote is not closed");
    }
    std::erase(parts, "");
    return parts;
}

} // namespace

TypedSettings split_settings(std::string_view text, const std::vector<std::string_view>& flags) {
    TypedSettings settings;
    for (const std::string_view part : split_outside_quotes(text)) {
        const std::size_t equals = part.find('=');
        const bool is_flag = std::ranges::count(flags, part) > 0;
        if (equals == std::string_view::npos && !is_flag) {
            const bool after_comma = !settings.empty() && parse_number(words(part).front());
            throw UsageError(fmt::format("'{}' is not key=value{}", part,
                                         after_comma ? "; write decimals with a point, and lists with spaces" : ""));
        }
        std::string_view value = is_flag ? "true" : trimmed(part.substr(equals + 1));
        if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) {
            value = value.substr(1, value.size() - 2);
        }
        const std::string key(trimmed(part.substr(0, equals)));
        if (!settings.emplace(key, value).second) {
            throw UsageError(fmt::format("{} is given twice", key));
        }
    }
    return settings;
}

TypedStep split_step(std::string_view text) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    TypedStep step{&filters::find_filter(trimmed(text.substr(0, colon)))};
    try {
        step.settings = split_settings(text.substr(std::min(colon + 1, text.size())));
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", step.filter->name, error.what()));
    }
    if (step.filter->load != nullptr) {
        const auto file = step.settings.extract("file");
        step.file = file ? file.mapped() : "";
    }
    return step;
}

std::string with_quotes_doubled(std::string_view text) {
    std::string typed;
    for (const char letter : text) {
        typed.append(letter == '"' ? 2 : 1, letter);
    }
    return typed;
}

std::string with_quotes_single(std::string_view typed) {
    std::string text;
    for (std::size_t i = 0; i < typed.size(); i += typed.substr(i, 2) == "\"\"" ? 2 : 1) {
        text += typed[i];
    }
    return text;
}

} // namespace lorikeet::recipe
