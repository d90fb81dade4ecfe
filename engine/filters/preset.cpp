#include "engine/filters/preset.hpp"

#include "engine/core/embedded.hpp"
#include "engine/core/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <set>

namespace lorikeet::filters {
namespace fs = std::filesystem;
using Json = nlohmann::json;
namespace {

constexpr int format_version = 1;

Json parse_json(std::string_view text) {
    std::vector<std::set<std::string>> keys;
    const auto check = [&](int depth, Json::parse_event_t event, const Json& parsed) {
        if (depth > 16) {
            throw Error("it is nested too deeply to be a preset");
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

/// A misspelt key would otherwise be lost without a word.
void check_keys(const Json& object, const std::vector<std::string>& known) {
    for (const auto& entry : object.items()) {
        if (std::ranges::find(known, entry.key()) == known.end()) {
            throw Error(
                fmt::format("there is no key '{}'; the nearest is '{}'", entry.key(), nearest(entry.key(), known)));
        }
    }
}

/// `otherwise` stands in for a missing member, and sets the type that it must have.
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

Value to_value(const Step& step, const Param& param, const Json& json) {
    if (json.is_array() && std::ranges::all_of(json, &Json::is_number)) {
        return json.get<std::vector<double>>();
    }
    try {
        return parse_value(param, json.is_string() ? json.get<std::string>() : json.dump());
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", step.filter().name, error.what()));
    }
}

Step read_step(const Json& json, const fs::path& folder) {
    if (!json.is_object() || !json.contains("filter")) {
        throw Error("a step must be an object with a 'filter'");
    }
    const Filter& filter = find_filter(member(json, "filter", "").get<std::string>());
    check_keys(json, {"id", "filter", "enabled", "params"});
    Json params = member(json, "params", Json::object());
    fs::path file;
    if (filter.load != nullptr) {
        file = to_path(member(params, "file", "").get<std::string>());
        params.erase("file");
    }
    Step step(filter, file.empty() ? file : folder / file);
    std::vector<std::pair<std::string, Value>> changes;
    for (const auto& entry : params.items()) {
        changes.emplace_back(entry.key(), to_value(step, step.param(entry.key()), entry.value()));
    }
    step.set(changes);
    step.id = member(json, "id", "").get<std::string>();
    step.enabled = member(json, "enabled", true).get<bool>();
    return step;
}

Preset parse_preset(std::string_view text, const fs::path& file) {
    const Json json = parse_json(text);
    if (!json.is_object() || !json.contains("version") || !json["version"].is_number() || json["version"] < 1) {
        throw Error(fmt::format("is not a preset: it needs \"version\": {}", format_version));
    }
    if (json["version"] != format_version) {
        throw Error(fmt::format("is a preset of version {}, from a newer Lorikeet; this one reads version {}",
                                json["version"].dump(), format_version));
    }
    check_keys(json, {"version", "name", "description", "steps"});
    if (!json.contains("steps")) {
        throw Error("is not a preset: it has no 'steps'");
    }
    Preset preset{.name = member(json, "name", to_utf8(file.stem())).get<std::string>(),
                  .description = member(json, "description", "").get<std::string>()};
    for (const Json& step : member(json, "steps", Json::array())) {
        try {
            append(preset.recipe, read_step(step, file.parent_path()));
        } catch (const Error& error) {
            throw Error(fmt::format("step {}: {}", preset.recipe.size() + 1, error.what()));
        }
    }
    return preset;
}

nlohmann::ordered_json to_json(const Step& step, const Param& param, const fs::path& folder) {
    const Value& value = step.settings().at(param.name);
    if (param.type == ParamType::integer) {
        return step.settings().integer(param.name);
    }
    if (param.type == ParamType::file && step.attachment()) {
        const fs::path file = to_path(std::get<std::string>(value));
        const fs::path relative = (fs::proximate(file.parent_path(), folder) / file.filename()).lexically_normal();
        return to_utf8(fs::path(relative.generic_u8string()));
    }
    return std::visit([](const auto& held) { return nlohmann::ordered_json(held); }, value);
}

} // namespace

const std::vector<Preset>& built_in_presets() {
    static const std::vector<Preset> presets = [] {
        std::vector<Preset> all;
        for (const auto& [name, text] : embedded::presets()) {
            all.push_back(parse_preset(text, to_path(name)));
        }
        return all;
    }();
    return presets;
}

Preset read_preset(const fs::path& file) {
    const std::string text = read_text(file, 4 * mebibyte);
    try {
        return parse_preset(text, file);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

Preset find_preset(std::string_view name_or_file) {
    const fs::path file = to_path(name_or_file);
    std::error_code ignored;
    if (file.has_parent_path() || file.has_extension() || fs::is_regular_file(file, ignored)) {
        return read_preset(file);
    }
    std::vector<std::string> names;
    for (const Preset& preset : built_in_presets()) {
        if (preset.name == lower_case(name_or_file)) {
            return preset;
        }
        names.push_back(preset.name);
    }
    throw UsageError(fmt::format("there is no preset '{}'; the nearest is '{}' (of {})", name_or_file,
                                 nearest(name_or_file, names), join(names, ", ")));
}

void write_preset(const Recipe& recipe, PendingFile& file) {
    const fs::path folder = fs::absolute(file.destination()).parent_path();
    auto steps = nlohmann::ordered_json::array();
    for (const Step& step : recipe) {
        auto params = nlohmann::ordered_json::object();
        for (const Param& param : step.params()) {
            params[param.name] = to_json(step, param, folder);
        }
        steps.push_back(
            {{"id", step.id}, {"filter", step.filter().name}, {"enabled", step.enabled}, {"params", params}});
    }
    try {
        file.write(nlohmann::ordered_json{{"version", format_version}, {"steps", steps}}.dump(2) + "\n");
    } catch (const Json::type_error&) {
        throw FileError(file.destination(), "cannot be written: the name of a step's file is not valid UTF-8");
    }
    file.publish();
}

} // namespace lorikeet::filters
