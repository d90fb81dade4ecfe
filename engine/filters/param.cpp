#include "engine/filters/param.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"
#include "engine/io/lettering.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace lorikeet::filters {
namespace {

std::string accepted_by(const Param& param) {
    switch (param.type) {
    case ParamType::number:
        return fmt::format("a number from {} to {}", param.min, param.max);
    case ParamType::integer:
        return fmt::format("a whole number from {} to {}", param.min, param.max);
    case ParamType::boolean:
        return "true or false";
    case ParamType::choice:
        return "one of " + join(param.choices, ", ");
    case ParamType::list:
        return fmt::format("numbers from {} to {} with spaces between them", param.min, param.max);
    case ParamType::text:
        return fmt::format("UTF-8 text of at most {} bytes", longest_text);
    case ParamType::file:
        break;
    }
    return "the name of a file";
}

[[noreturn]] void refuse(const Param& param, std::string_view given, const std::string& closest = {}) {
    throw UsageError(fmt::format("{} must be {}, not '{}'{}", param.name, accepted_by(param), given.substr(0, 60),
                                 closest.empty() ? "" : "; the nearest is " + closest));
}

void check_number(const Param& param, double value) {
    const double whole = param.type == ParamType::integer ? std::round(value) : value;
    const double closest = std::clamp(whole, param.min, param.max);
    if (closest != value) {
        refuse(param, to_text(value), to_text(closest));
    }
}

double require_number(const Param& param, std::string_view text) {
    if (const std::size_t colon = text.find_first_of(":/");
        param.unit == ratio_unit && colon != std::string_view::npos) {
        const std::optional<double> over = parse_number(trimmed(text.substr(0, colon)));
        const std::optional<double> under = parse_number(trimmed(text.substr(colon + 1)));
        if (over > 1e-9 && under > 1e-9) {
            return std::min(over.value_or(1), 1e99) / under.value_or(1);
        }
    }
    const std::optional<double> value = parse_number(text);
    if (!value) {
        refuse(param, text);
    }
    return *value;
}

} // namespace

Param number(std::string name, const Range& range, std::string help) {
    return {.name = std::move(name),
            .help = std::move(help),
            .initial = range.initial,
            .neutral = range.neutral,
            .min = range.min,
            .max = range.max,
            .unit = std::string(range.unit)};
}

Param integer(std::string name, const Range& range, std::string help) {
    Param param = number(std::move(name), range, std::move(help));
    param.type = ParamType::integer;
    return param;
}

Param boolean(std::string name, bool initial, std::string help) {
    return {.name = std::move(name), .type = ParamType::boolean, .help = std::move(help), .initial = initial};
}

Param choice(std::string name, std::vector<std::string> choices, std::string help) {
    return {.name = std::move(name),
            .type = ParamType::choice,
            .help = std::move(help),
            .initial = choices.front(),
            .choices = std::move(choices)};
}

Param list(std::string name, double min, double max, std::vector<double> initial, std::string help) {
    return {.name = std::move(name),
            .type = ParamType::list,
            .help = std::move(help),
            .initial = std::move(initial),
            .min = min,
            .max = max};
}

Param neutral_list(std::string name, double min, double max, std::vector<double> initial, std::string help) {
    Param param = list(std::move(name), min, max, std::move(initial), std::move(help));
    param.neutral = param.initial;
    return param;
}

Param file(std::string help, std::vector<std::string> own_extensions, std::vector<std::string> other_extensions) {
    return {.name = "file",
            .type = ParamType::file,
            .help = std::move(help),
            .initial = std::string(),
            .own_extensions = std::move(own_extensions),
            .other_extensions = std::move(other_extensions)};
}

Param text(std::string name, std::string initial, std::string help) {
    return {.name = std::move(name), .type = ParamType::text, .help = std::move(help), .initial = std::move(initial)};
}

Param with_role(Role role, Param param) {
    param.role = role;
    return param;
}

std::string_view type_name(ParamType type) {
    constexpr std::array names{"number", "integer", "boolean", "choice", "list", "file", "text"};
    return names.at(static_cast<std::size_t>(type));
}

std::string range_text(const Param& param) {
    if (param.min < param.max) {
        return fmt::format("{} to {}{}{}", param.min, param.max, param.unit.empty() || param.unit == "°" ? "" : " ",
                           param.unit);
    }
    return param.type == ParamType::boolean ? "true, false" : join(param.choices, ", ");
}

std::string to_text(const Value& value) {
    return std::visit(
        []<class T>(const T& held) {
            if constexpr (std::is_same_v<T, std::vector<double>>) {
                return fmt::format("{}", fmt::join(held, " "));
            } else {
                return fmt::format("{}", held);
            }
        },
        value);
}

Value parse_value(const Param& param, std::string_view text) {
    if (param.may_be_automatic() && lower_case(text) == "auto") {
        return automatic;
    }
    Value value = std::string(text);
    text = trimmed(text);
    if (param.type == ParamType::number || param.type == ParamType::integer) {
        value = require_number(param, text);
    } else if (param.type == ParamType::choice) {
        value = std::ranges::count(param.choices, lower_case(text)) > 0 ? lower_case(text) : american(text);
    } else if (param.type == ParamType::boolean) {
        const std::string word = lower_case(text);
        if (word == "true" || word == "yes" || word == "on" || word == "1") {
            value = true;
        } else if (word == "false" || word == "no" || word == "off" || word == "0") {
            value = false;
        }
    } else if (param.type == ParamType::list) {
        std::vector<double> numbers;
        for (const std::string_view word : words(text)) {
            numbers.push_back(require_number(param, word));
        }
        value = std::move(numbers);
    }
    check_value(param, value);
    return value;
}

void check_value(const Param& param, const Value& value) {
    if (value.index() != param.initial.index()) {
        refuse(param, to_text(value));
    }
    if (const auto* const single = std::get_if<double>(&value)) {
        check_number(param, *single);
    } else if (const auto* const numbers = std::get_if<std::vector<double>>(&value)) {
        for (const double entry : *numbers) {
            check_number(param, entry);
        }
    } else if (param.type == ParamType::text) {
        if (const auto& given = std::get<std::string>(value); given.size() > longest_text || !io::is_utf8(given)) {
            throw UsageError(fmt::format("{} must be {}", param.name, accepted_by(param)));
        }
    } else if (param.type == ParamType::choice) {
        const auto& word = std::get<std::string>(value);
        if (std::ranges::find(param.choices, word) == param.choices.end()) {
            refuse(param, word, nearest(word, param.choices));
        }
    }
}

const Value& Settings::at(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) {
        throw std::logic_error(fmt::format("a filter asked for the undeclared setting '{}'", name));
    }
    return found->second;
}

} // namespace lorikeet::filters
