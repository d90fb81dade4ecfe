#include "app/server/query.hpp"

#include "app/server/reply.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <cmath>

namespace lorikeet::server {
namespace {

void check_value(const Parameter& parameter, const std::string& value) {
    if (!parameter.choices.empty() && std::ranges::count(parameter.choices, lower_case(value)) == 0) {
        throw UsageError(
            fmt::format("{} must be one of {}, not '{}'", parameter.name, join(parameter.choices, ", "), value));
    }
    if (parameter.range) {
        const auto [least, most] = *parameter.range;
        const double number = parse_number(value).value_or(least - 1);
        if (number < least || number > most || number != std::floor(number)) {
            throw UsageError(
                fmt::format("{} must be a whole number from {} to {}, not '{}'", parameter.name, least, most, value));
        }
    }
}

} // namespace

Query::Query(Pairs pairs, std::span<const Parameter> declared) : pairs_(std::move(pairs)) {
    std::vector<std::string> names;
    std::ranges::transform(declared, std::back_inserter(names), &Parameter::name);
    for (auto& [key, value] : pairs_) {
        const auto parameter = std::ranges::find(declared, key, &Parameter::name);
        if (parameter == declared.end()) {
            throw Refusal(bad_request, fmt::format("there is no parameter '{}'; this route takes {}", key,
                                                   names.empty() ? "none" : join(names, ", ")));
        }
        if (!parameter->repeats && std::ranges::count(pairs_, key, &Pairs::value_type::first) > 1) {
            throw Refusal(bad_request, key + " is given twice");
        }
        check_value(*parameter, value);
        value = parameter->choices.empty() ? value : lower_case(value);
    }
}

std::vector<std::string> Query::all(std::string_view name) const {
    std::vector<std::string> values;
    for (const auto& [key, value] : pairs_) {
        if (key == name && !value.empty()) {
            values.push_back(value);
        }
    }
    return values;
}

std::optional<std::string> Query::text(std::string_view name) const {
    const std::vector<std::string> values = all(name);
    return values.empty() ? std::nullopt : std::optional(values.front());
}

int Query::integer(std::string_view name, int otherwise) const {
    return int(parse_number(text(name).value_or("")).value_or(otherwise));
}

} // namespace lorikeet::server
