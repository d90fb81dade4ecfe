#include "engine/filters/networks/model_file.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/json_reading.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace fs = std::filesystem;
namespace {

constexpr int format_version = 1;
constexpr std::size_t largest_text = 16 * mebibyte;

std::vector<std::string> checked_labels(std::vector<std::string> labels, std::size_t count) {
    if (labels.size() != count) {
        throw Error(fmt::format("it has {} labels, but the network has {} classes", labels.size(), count));
    }
    return labels;
}

std::vector<std::string> labels_in(const Json& list) {
    if (!list.is_array() || !std::ranges::all_of(list, &Json::is_string)) {
        throw Error("its labels must be a list of texts");
    }
    return list.get<std::vector<std::string>>();
}

void check_utf8(const std::string& label, std::size_t line) {
    try {
        std::ignore = Json(label).dump();
    } catch (const Json::type_error&) {
        throw Error(fmt::format("line {} is not UTF-8 text; save the file again as UTF-8", line));
    }
}

/// A network that takes or makes bytes or words calls their largest value white.
void set_integer_ranges(const nn::Graph& graph, ModelFile& model) {
    const std::map<nn::Encoding, double> whites{{nn::Encoding::u8, 255}, {nn::Encoding::u16, 65'535}};
    const nn::Encoding input = graph.inputs.front().encoding;
    const nn::Encoding output = graph.output_encodings.at(0);
    if (whites.contains(input)) {
        model.defaults["range"] = whites.at(input);
    }
    const nn::Signature& signature = model.network->signature();
    if (whites.contains(output) && !signature.classifies() && (output != input || signature.looks_like_mask())) {
        model.defaults["output-range"] = std::vector{0.0, whites.at(output)};
    }
}

void read_description(const fs::path& file, const std::vector<Param>& params, ModelFile& model) {
    const std::string text = read_text(file, largest_text);
    try {
        const Json json = parse_versioned(text, "model description", format_version);
        std::vector<std::string> keys{"version", "name", "description", "labels"};
        for (const Param& param : params) {
            if (param.type != ParamType::file) {
                keys.push_back(param.name);
            }
        }
        check_keys(json, keys);
        for (const Param& param : params) {
            if (json.contains(param.name) && !json[param.name].is_null()) {
                check_value(param, model.defaults[param.name] = to_value(param, json[param.name]));
            }
        }
        model.name = member(json, "name", model.name).get<std::string>();
        const auto classes = std::size_t(model.network->signature().output_channels);
        if (const Json labels = json.value("labels", Json()); labels.is_string()) {
            model.labels = read_labels(
                model.other_files.emplace_back(file.parent_path() / to_path(labels.get<std::string>())), classes);
        } else if (!labels.is_null()) {
            model.labels = checked_labels(labels_in(labels), classes);
        }
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

} // namespace

std::shared_ptr<ModelFile> read_model(const fs::path& file, const std::vector<Param>& params) {
    const std::shared_ptr<const nn::Model> loaded = nn::Model::load(file);
    auto model = std::make_shared<ModelFile>();
    try {
        model->network = std::make_shared<const nn::PictureModel>(loaded);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
    model->name = to_utf8(file.filename());
    set_integer_ranges(loaded->graph(), *model);
    model->other_files = loaded->graph().data_files;
    if (const fs::path description = fs::path(file).replace_extension(".json");
        description != file && fs::exists(description)) {
        model->other_files.push_back(description);
        read_description(description, params, *model);
    }
    return model;
}

std::vector<std::string> read_labels(const fs::path& file, std::size_t count) {
    const std::string text = read_text(file, largest_text);
    try {
        if (lower_case(to_utf8(file.extension())) == ".json") {
            return checked_labels(labels_in(parse_json(text)), count);
        }
        std::vector<std::string> labels;
        for (const std::string_view line : lines(text)) {
            labels.emplace_back(trimmed(line));
            check_utf8(labels.back(), labels.size());
        }
        // Blank lines count only where the classes leave room for them.
        if (labels.size() != count) {
            std::erase(labels, "");
        }
        return checked_labels(std::move(labels), count);
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

} // namespace lorikeet::filters
