#include "engine/filters/json_reading.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>

#include <set>

namespace lorikeet::filters {
namespace {

Json parse_json(std::string_view text) {
    std::vector<std::set<std::string>> keys;
    const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > 16) {
            throw Error("it is nested too deeply");
        }
        if (event == Json::parse_event_t::object_start) {
            keys.emplace_back();
        } else if (event == Json::parse_event_t::object_end) {
            keys.pop_back();
        } else if (event == Json::parse_event_t::key && !keys.back().insert(parsed.get<std::string>()).second) {
            throw Error(fmt::format("the key {} is given twice", parsed.dump()));
        }
        return true;
    };
    try {
        return Json::parse(text, check, true, true);
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error(fmt::format("is not valid JSON: {}", message.substr(message.find("] ") + 2, 200)));
    }
}

} // namespace

Json parse_versioned(std::string_view text, std::string_view what, int version) {
    Json json = parse_json(text);
    if (!json.is_object() || !json.contains("version") || !json["version"].is_number() || json["version"] < 1) {
        throw Error(fmt::format("is not a {}: it needs \"version\": {}", what, version));
    }
    if (json["version"] != version) {
        throw Error(fmt::format("is a {} of version {}, from a newer Lorikeet; this one reads version {}", what,
                                json["version"].dump(), version));
    }
    return json;
}

void check_keys(const Json& object, const std::vector<std::string>& known) {
    for (const auto& entry : object.items()) {
        if (std::ranges::find(known, entry.key()) == known.end()) {
            throw Error(
                fmt::format("there is no key '{}'; the nearest is '{}'", entry.key(), nearest(entry.key(), known)));
        }
    }
}

Json member(const Json& object, const char* key, const Json& otherwise) {
    if (!object.contains(key) || object[key].is_null()) {
        return otherwise;
    }
    if (object[key].type() != otherwise.type()) {
        throw Error(
            fmt::format("'{}' must be of the type {}, not {}", key, otherwise.type_name(), object[key].type_name()));
    }
    return object[key];
}

Value to_value(const Param& param, const Json& json) {
    if (json.is_array() && std::ranges::all_of(json, &Json::is_number)) {
        return json.get<std::vector<double>>();
    }
    return parse_value(param, json.is_string() ? json.get<std::string>() : json.dump());
}

} // namespace lorikeet::filters
