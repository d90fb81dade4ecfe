#include "engine/recipe/preset.hpp"

#include "engine/core/embedded.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/lightroom.hpp"
#include "engine/recipe/masks/stored_masks.hpp"
#include "engine/recipe/sidecar.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
namespace fs = std::filesystem;
namespace {

Step read_step(const filters::Json& json, const FileSearch& search) {
    if (!json.is_object() || !json.contains("filter")) {
        throw Error("a step must be an object with a 'filter'");
    }
    const filters::Filter& filter = filters::find_filter(filters::member(json, "filter", "").get<std::string>());
    filters::check_keys(json, {"id", "filter", "enabled", "mask", "grouped", "params"});
    filters::Json params = filters::member(json, "params", filters::Json::object());
    // It may also stand among the settings, as it does when it is typed.
    const filters::Json mask = filters::member(json, "mask", filters::member(params, "mask", ""));
    params.erase("mask");
    Step step = read_params(filter, params, search);
    step.set_masking(
        {.name = mask.get<std::string>(), .is_grouped = filters::member(json, "grouped", false).get<bool>()});
    step.id = filters::member(json, "id", "").get<std::string>();
    step.enabled = filters::member(json, "enabled", true).get<bool>();
    return step;
}

OrderedJson stored_step(const Step& step, const fs::path& folder) {
    OrderedJson json{{"id", step.id}, {"filter", step.filter().name}, {"enabled", step.enabled}};
    if (const Masking& masking = step.masking(); !masking.name.empty()) {
        json["mask"] = masking.name;
        json["grouped"] = masking.is_grouped;
    }
    json["params"] = stored_params(step, folder);
    return json;
}

} // namespace

std::string Preset::warning() const {
    return left_out.empty() ? "" : "these settings have no step here, and were left out: " + join(left_out, ", ");
}

Preset parse_preset(std::string_view text, const fs::path& file) {
    const filters::Json json = filters::parse_versioned(text, "preset", newest_preset_version);
    if (!is_sidecar(file)) {
        filters::check_keys(json, {"version", "name", "description", "masks", "steps"});
    }
    const FileSearch search{file.parent_path(), filters::member(json, "files", filters::Json::object())};
    if (!json.contains("steps")) {
        throw Error("is not a preset: it has no 'steps'");
    }
    Preset preset{.name = filters::member(json, "name", to_utf8(file.stem())).get<std::string>(),
                  .description = filters::member(json, "description", "").get<std::string>()};
    for (const filters::Json& step : filters::member(json, "steps", filters::Json::array())) {
        try {
            append(preset.recipe, read_step(step, search));
        } catch (const Error& error) {
            throw Error(fmt::format("step {}: {}", preset.recipe.size() + 1, error.what()));
        }
    }
    preset.masks = read_masks(filters::member(json, "masks", filters::Json::object()), search);
    bind_masks(preset.recipe, preset.masks);
    return preset;
}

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
    if (lower_case(to_utf8(file.extension())) == ".xmp") {
        return read_lightroom_preset(file);
    }
    const std::string text = read_text(file, largest_preset);
    try {
        return parse_preset(text, file);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

bool looks_like_preset(const fs::path& file) {
    try {
        return open_input(file).read(0, 65'536).find("\"steps\"") != std::string::npos;
    } catch (const std::runtime_error&) {
        return false;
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

std::string preset_text(const Recipe& recipe, const fs::path& file, const Masks& spare) {
    const fs::path folder = fs::absolute(file).parent_path();
    const Masks masks = joined(masks_of(recipe), spare);
    OrderedJson json{{"version", masks.empty() ? 1 : newest_preset_version}, {"steps", OrderedJson::array()}};
    for (const Step& step : recipe) {
        json["steps"].push_back(stored_step(step, folder));
    }
    if (!masks.empty()) {
        json["masks"] = stored_masks(masks, folder);
    }
    try {
        return json.dump(2) + "\n";
    } catch (const filters::Json::type_error&) {
        throw FileError(file, "cannot be written: the name of a step's file is not valid UTF-8");
    }
}

void write_preset(const Recipe& recipe, PendingFile& file) {
    file.write(preset_text(recipe, file.destination()));
    file.publish();
}

} // namespace lorikeet::recipe
