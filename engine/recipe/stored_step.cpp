#include "engine/recipe/stored_step.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
namespace fs = std::filesystem;
namespace {

filters::Value setting_of(const Step& step, const filters::Param& param, const filters::Json& json) {
    try {
        return to_value(param, json);
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", step.filter().name, error.what()));
    }
}

fs::path find_file(const std::string& name, const FileSearch& search) {
    std::error_code unknown;
    const fs::path beside = search.folder / to_path(name);
    const fs::path origin = to_path(filters::member(search.origins, name.c_str(), "").get<std::string>());
    return !fs::exists(beside, unknown) && fs::exists(origin, unknown) ? origin : beside;
}

OrderedJson to_json(const Step& step, const filters::Param& param, const fs::path& folder) {
    const filters::Value& value = step.settings().at(param.name);
    if (param.type == filters::ParamType::integer) {
        return step.settings().integer(param.name);
    }
    if (param.type == filters::ParamType::file && step.attachment()) {
        const fs::path file = to_path(std::get<std::string>(value));
        const fs::path relative = (fs::proximate(file.parent_path(), folder) / file.filename()).lexically_normal();
        return to_utf8(fs::path(relative.generic_u8string()));
    }
    return std::visit([](const auto& held) { return OrderedJson(held); }, value);
}

} // namespace

Step read_params(const filters::Filter& filter, filters::Json params, const FileSearch& search) {
    std::string file;
    if (filter.load != nullptr) {
        file = filters::member(params, "file", "").get<std::string>();
        params.erase("file");
    }
    Step step(filter, file.empty() ? fs::path() : find_file(file, search));
    std::vector<std::pair<std::string, filters::Value>> changes;
    for (const auto& entry : params.items()) {
        changes.emplace_back(entry.key(), setting_of(step, step.param(entry.key()), entry.value()));
    }
    step.set(changes);
    return step;
}

OrderedJson stored_params(const Step& step, const fs::path& folder) {
    auto params = OrderedJson::object();
    for (const filters::Param& param : step.params()) {
        params[param.name] = to_json(step, param, folder);
    }
    return params;
}

} // namespace lorikeet::recipe
