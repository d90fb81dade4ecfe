#include "app/server/offers.hpp"

#include "engine/batch/inputs.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/networks/model_file.hpp"
#include "engine/models/store.hpp"
#include "engine/recipe/masks/mask_text.hpp"
#include "engine/recipe/step_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lorikeet::server {
namespace fs = std::filesystem;
using recipe::Step;
namespace {

template <class Offer>
const Offer& find(const std::map<std::string, Offer>& offers, const std::string& name, std::string_view kind) {
    const auto found = offers.find(name);
    if (found == offers.end()) {
        std::vector<std::string> names;
        std::ranges::transform(offers, std::back_inserter(names), [](const auto& offer) { return offer.first; });
        throw UsageError(
            fmt::format("no {} is offered under the name '{}', and paths are never read; the names are: {}", kind, name,
                        names.empty() ? "none" : join(names, ", ")));
    }
    return found->second;
}

} // namespace

Offers::Offers(const std::vector<std::string>& paths) {
    for (const recipe::Preset& preset : recipe::built_in_presets()) {
        presets_.emplace(preset.name, preset);
    }
    if (const models::ModelEntry usual = models::default_classifier(); usual.is_ready) {
        classifiers_.emplace(usual.name, Step(filters::find_filter("model"), usual.file));
    }
    for (const std::string& text : paths) {
        const fs::path path = to_path(text);
        std::error_code error;
        if (is_folder(path)) {
            std::ranges::for_each(children_of(path, error), std::bind_front(&Offers::add, this));
        } else if (!add(path)) {
            throw FileError(path, "is no folder, preset (.json), LUT (.cube, .3dl) or network (.onnx)");
        }
        if (error) {
            throw FileError(path, "cannot be read: " + error.message());
        }
    }
}

void Offers::add_network(const std::string& name, const fs::path& file) {
    const std::shared_ptr<const filters::Attachment> network = filters::find_filter("model").load(file);
    const nn::Signature& signature = dynamic_cast<const filters::ModelFile&>(*network).network->signature();
    if (!signature.classifies()) {
        segmenters_.insert_or_assign(name, Step(filters::find_mask_kind("model"), file, network));
    }
    // A network with many classes is a mask and nothing else.
    if (signature.classifies() || signature.output_channels <= 4) {
        (signature.classifies() ? classifiers_ : models_)
            .insert_or_assign(name, Step(filters::find_filter("model"), file, network));
    }
}

bool Offers::add(const fs::path& file) {
    const std::string name = to_utf8(file.stem());
    const std::string extension = lower_case(to_utf8(file.extension()));
    if (extension == ".json") {
        if (fs::exists(fs::path(file).replace_extension(".onnx"))) {
            return true; // A network's description.
        }
        presets_.insert_or_assign(name, recipe::read_preset(file));
    } else if (extension == ".cube" || extension == ".3dl") {
        luts_.insert_or_assign(name, Step(filters::find_filter("lut"), file));
    } else if (extension == ".onnx") {
        add_network(name, file);
    } else {
        return false;
    }
    if (const fs::path& first = files_.emplace(name + (extension == ".3dl" ? ".cube" : extension), file).first->second;
        !platform::is_same_file(first, file)) {
        throw FileError(file, fmt::format("would be offered under the same name as {}", to_utf8(first)));
    }
    return true;
}

const recipe::Preset& Offers::preset(const std::string& name) const {
    return find(presets_, name, "preset");
}

const Step& Offers::classifier(const std::string& name) const {
    return find(classifiers_, name, "classifier");
}

Step Offers::step(std::string_view text) const {
    const auto [filter, file, settings] = recipe::split_step(text);
    if (filter->load == nullptr || (file.empty() && filter->file_is_optional)) {
        return Step::parse(text);
    }
    if (filter->name != "lut" && filter->name != "model") {
        throw UsageError(
            fmt::format("{} needs a file, so it can only be part of a preset that is offered", filter->name));
    }
    Step step = filter->name == "lut" ? find(luts_, file, "LUT") : find(models_, file, "model");
    step.set_typed(settings);
    return step;
}

void Offers::add_mask_part(recipe::Masks& masks, std::string_view text) const {
    recipe::add_typed_part(masks, text, [this](const filters::MaskKind& kind, const std::string& name) {
        if (kind.input != filters::MaskInput::network) {
            throw UsageError(
                fmt::format("{} needs a file, so it can only be part of a preset that is offered", kind.name));
        }
        return find(segmenters_, name, "segmentation network");
    });
}

Json Offers::to_json() const {
    Json all = Json::array();
    const auto list = [&](const auto& offers, const char* kind) {
        for (const auto& offer : offers) {
            all.push_back({{"name", offer.first}, {"kind", kind}});
        }
    };
    list(models_, "model");
    for (const auto& [name, network] : segmenters_) {
        if (!models_.contains(name)) {
            all.push_back({{"name", name}, {"kind", "segmentation"}});
        }
    }
    list(classifiers_, "classifier");
    list(luts_, "lut");
    list(presets_, "preset");
    return all;
}

} // namespace lorikeet::server
