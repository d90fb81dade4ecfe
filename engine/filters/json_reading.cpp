#include "engine/filters/json_reading.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace lorikeet::filters {
namespace {

/// Looks a text over without building anything. The parser's own callbacks take quadratic time on long lists.
class Checker final : public Json::json_sax_t {
public:
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool number_integer(number_integer_t /*value*/) override { return true; }
    bool number_unsigned(number_unsigned_t /*value*/) override { return true; }
    bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return true; }
    bool string(string_t& /*value*/) override { return true; }
    bool binary(binary_t& /*value*/) override { return true; }
    bool start_object(std::size_t /*count*/) override { return enter(); }
    bool start_array(std::size_t /*count*/) override { return enter(); }
    bool end_object() override { return leave(); }
    bool end_array() override { return leave(); }

    bool key(string_t& name) override {
        if (!keys_.back().insert(name).second) {
            throw Error(fmt::format("the key {} is given twice", Json(name).dump()));
        }
        return true;
    }

    bool parse_error(std::size_t /*position*/, const std::string& /*token*/, const Json::exception& error) override {
        const std::string_view message = error.what();
        throw Error(fmt::format("is not valid JSON: {}", message.substr(message.find("] ") + 2, 200)));
    }

private:
    bool enter() {
        constexpr std::size_t deepest = 16;
        if (keys_.size() == deepest) {
            throw Error(fmt::format("it is nested too deeply; the limit is {} levels", deepest));
        }
        keys_.emplace_back();
        return true;
    }

    bool leave() {
        keys_.pop_back();
        return true;
    }

    /// For each level.
    std::vector<std::set<std::string>> keys_;
};

} // namespace

Json parse_json(std::string_view text) {
    Checker checker;
    Json::sax_parse(text, &checker, Json::input_format_t::json, true, true);
    return Json::parse(text, nullptr, true, true);
}

Json parse_versioned(std::string_view text, std::string_view what, int version) {
    Json json = parse_json(text);
    if (!json.is_object() || !json.contains("version") || !json["version"].is_number() || json["version"] < 1) {
        throw Error(fmt::format("is not a {}: it needs \"version\": 1", what));
    }
    if (json["version"] > version || std::fmod(json["version"].get<double>(), 1) != 0) {
        throw Error(fmt::format("is a {} of version {}, from a newer Lorikeet; this one reads up to version {}", what,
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
