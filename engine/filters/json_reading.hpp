#pragma once

#include "engine/filters/param.hpp"

#include <nlohmann/json.hpp>

/// For the JSON files that users write or keep: presets, model descriptions, labels and queues. Failures are Error.
namespace lorikeet::filters {

using Json = nlohmann::json;

/// Comments are allowed; a key given twice is not, nor deep nesting, which would overflow the stack later.
Json parse_json(std::string_view text);

/// An object with this `version`, or an earlier one. `what` is "preset", say.
Json parse_versioned(std::string_view text, std::string_view what, int version);

/// A misspelt key would otherwise be lost without a word.
void check_keys(const Json& object, const std::vector<std::string>& known);

/// `otherwise` stands in for a missing member, and sets the type that it must have.
Json member(const Json& object, const char* key, const Json& otherwise);

/// Throws a UsageError that says what `param` accepts.
Value to_value(const Param& param, const Json& json);

} // namespace lorikeet::filters
