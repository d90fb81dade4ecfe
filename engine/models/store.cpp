#include "engine/models/store.hpp"

#include "engine/core/embedded.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/filter.hpp"
#include "engine/io/photo.hpp"
#include "engine/render/masks/object_selector.hpp"

#include <fmt/format.h>

namespace lorikeet::models {
namespace fs = std::filesystem;
using Origin = ModelEntry::Origin;
namespace {

/// Each has its graphs in assets/models, whose weights lie at fixed places in this file.
constexpr std::string_view weights_name = "model.safetensors";

ModelEntry bundled(const std::string& name) {
    ModelEntry entry{name, Origin::bundled, std::string(filters::find_filter(name).help), "MIT"};
    for (const auto& [file, bytes] : embedded::models()) {
        entry.bytes += file.starts_with(name) ? bytes.size() : 0;
    }
    return entry;
}

ModelEntry on_hub(const std::string& name, std::string description, std::string licence, std::string_view revision,
                  std::uint64_t bytes, std::string sha256) {
    const fs::path folder = platform::data_folder() / "models" / name;
    std::string hub = platform::environment("HF_ENDPOINT").value_or("https://huggingface.co");
    hub.erase(hub.find_last_not_of('/') + 1);
    std::error_code missing;
    const fs::path file = folder / (name + ".onnx");
    const bool is_ready = fs::file_size(folder / weights_name, missing) == bytes && fs::exists(file, missing);
    return {name,
            Origin::hub,
            std::move(description),
            std::move(licence),
            bytes,
            file,
            is_ready,
            {fmt::format("{}/{}/{}", hub, revision, weights_name), bytes, std::move(sha256)}};
}

/// All but the weights. The main graph is last, because it is what makes the model count as ready.
std::vector<std::pair<fs::path, std::string_view>> own_files(const ModelEntry& model) {
    std::vector<std::pair<fs::path, std::string_view>> files;
    for (const auto* const folder : {&embedded::model_descriptions(), &embedded::models()}) {
        for (const auto& [name, bytes] : *folder) {
            if (name.starts_with(model.name)) {
                files.emplace_back(model.file.parent_path() / to_path(name), bytes);
            }
        }
    }
    std::ranges::partition(files,
                           [&](const auto& file) { return to_utf8(file.first.filename()) != model.name + ".onnx"; });
    return files;
}

} // namespace

ModelEntry default_classifier() {
    return on_hub("resnet18",
                  "Says what a photo shows, and sorts by subject. It knows 1,000 animals and things. By Ross Wightman.",
                  "Apache-2.0", "timm/resnet18.a1_in1k/resolve/491b427b45c94c7fb0e78b5474cc919aff584bbf", 46'807'446,
                  "80c49dee3da4822c009c5a7fe591e9223c5a2cfcf95a4067ca4dfb5a7b89c612");
}

ModelEntry object_selector() {
    ModelEntry entry =
        on_hub(render::ObjectSelector::model_name,
               "Meta's Segment Anything 2.1, which finds the object at a click, for a mask.", "Apache-2.0",
               "facebook/sam2.1-hiera-tiny/resolve/de431c4043854a71d8101e17995dfe596bf101a5", 155'908'064,
               "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7");
    entry.companions = {entry.file.parent_path() / (entry.name + "-decoder.onnx")};
    return entry;
}

ModelEntry find_network(std::string_view file_or_name) {
    ModelEntry own{.file = to_path(file_or_name)};
    if (std::error_code missing; std::filesystem::exists(own.file, missing)) {
        return own;
    }
    for (ModelEntry model : {default_classifier(), object_selector()}) {
        for (const auto& [file, bytes] : own_files(model)) {
            if (to_utf8(file.filename()) == fmt::format("{}.onnx", file_or_name)) {
                model.file = file;
                return model;
            }
        }
    }
    return own;
}

std::string_view origin_name(Origin origin) {
    constexpr std::array names{"bundled", "hub", "folder"};
    return names.at(std::size_t(origin));
}

ModelStore::ModelStore(fs::path own_folder)
    : own_folder_(own_folder.empty() ? to_path(platform::environment("LORIKEET_MODELS").value_or(""))
                                     : std::move(own_folder)) {}

std::vector<ModelEntry> ModelStore::list() const {
    std::vector<ModelEntry> entries{bundled("denoise"), bundled("upscale"), default_classifier(), object_selector()};
    if (own_folder_.empty()) {
        return entries;
    }
    std::error_code error;
    for (const fs::path& file : children_of(own_folder_, error)) {
        std::error_code no_file;
        if (const std::uintmax_t bytes = fs::file_size(file, no_file);
            !no_file && lower_case(to_utf8(file.extension())) == ".onnx") {
            entries.push_back({.name = to_utf8(file.stem()), .bytes = bytes, .file = file});
        }
    }
    if (error) {
        throw FileError(own_folder_, "this folder of models cannot be read: " + error.message());
    }
    return entries;
}

ModelEntry ModelStore::find(std::string_view name) const {
    std::vector<ModelEntry> entries = list();
    // The user's own come last and win, so that a name that a later release takes still means their file.
    if (const auto found = std::ranges::find(entries.rbegin(), entries.rend(), name, &ModelEntry::name);
        found != entries.rend()) {
        return std::move(*found);
    }
    std::vector<std::string> names;
    std::ranges::transform(entries, std::back_inserter(names), &ModelEntry::name);
    throw UsageError(fmt::format("there is no model '{}'; the nearest is '{}'", name, nearest(name, names)));
}

ModelEntry ModelStore::find_file(std::string_view name_or_file) const {
    const fs::path file = to_path(name_or_file);
    if (std::error_code missing; file.has_parent_path() || lower_case(to_utf8(file.extension())) == ".onnx" ||
                                 fs::is_regular_file(file, missing)) {
        return {.name = to_utf8(file.stem()), .file = file};
    }
    ModelEntry entry = find(name_or_file);
    if (entry.origin == Origin::bundled) {
        throw UsageError(fmt::format("{0} is no classifier, but a step, as in -f {0}", entry.name));
    }
    if (!entry.companions.empty()) {
        throw UsageError(fmt::format("{} is no classifier: it selects objects", entry.name));
    }
    return entry;
}

void fetch_model(const ModelEntry& model, const OnProgress& on_progress, const std::stop_token& stop) {
    if (model.is_ready) {
        return;
    }
    download(model.weights, model.file.parent_path() / weights_name, on_progress, stop);
    for (const auto& [file, bytes] : own_files(model)) {
        write_file(file, bytes, IfExists::replace);
    }
}

void remove_model(const ModelEntry& model) {
    if (model.origin != Origin::hub) {
        throw UsageError(fmt::format("only downloaded models can be removed, and {} is {}", model.name,
                                     model.origin == Origin::bundled ? "part of the program" : "a file of your own"));
    }
    const fs::path folder = model.file.parent_path();
    fs::remove(folder / weights_name);
    for (const auto& file : own_files(model)) {
        fs::remove(file.first);
    }
    std::error_code holds_more;
    fs::remove(folder, holds_more);
}

} // namespace lorikeet::models
