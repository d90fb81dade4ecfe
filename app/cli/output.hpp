#pragma once

#include <nlohmann/json.hpp>

#include <optional>
#include <string_view>

namespace lorikeet::cli {

using Json = nlohmann::ordered_json;

/// One line on standard output.
void print_json(const Json& json);
/// One line on standard output, or on standard error after the program's name. Control characters in a file's name
/// are shown as `?`, so that they neither break the line nor command the terminal.
void print_result(std::string_view line);
void print_message(std::string_view line);

inline const char* precision_name(bool is_fp16) {
    return is_fp16 ? "fp16" : "fp32";
}

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

} // namespace lorikeet::cli
