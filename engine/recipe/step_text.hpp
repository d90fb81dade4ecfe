#pragma once

#include "engine/filters/filter.hpp"

#include <map>

/// The syntax of a typed step. Failures are UsageError.
namespace lorikeet::recipe {

using TypedSettings = std::map<std::string, std::string>;

/// From `key=value,key=value`, where commas in double quotes are part of a value.
/// Each of `flags` may also stand alone, for true.
TypedSettings split_settings(std::string_view text, const std::vector<std::string_view>& flags = {});

struct TypedStep {
    const filters::Filter* filter = nullptr;
    /// For a filter that takes one; it is not among the settings.
    std::string file;
    TypedSettings settings;
};

/// From `name` or `name:key=value,key=value`. It reads no file.
TypedStep split_step(std::string_view text);

/// Within a typed text, a double quote is written twice.
std::string with_quotes_doubled(std::string_view text);
std::string with_quotes_single(std::string_view typed);

} // namespace lorikeet::recipe
