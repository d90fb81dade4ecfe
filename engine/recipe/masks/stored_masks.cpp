#include "engine/recipe/masks/stored_masks.hpp"

#include "engine/io/packed_text.hpp"
#include "engine/recipe/masks/mask_text.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
using filters::Json;
using filters::MaskInput;
using filters::member;
using filters::Selection;
namespace {

void read_strokes(const Json& list, MaskPart& part) {
    if (list.size() > max_strokes) {
        throw Error(fmt::format("there are too many strokes: {}, where the limit is {}", list.size(), max_strokes));
    }
    for (const Json& json : list) {
        if (!json.is_object()) {
            throw Error("a stroke must be an object with 'points'");
        }
        filters::check_keys(json, {"points", "pressures", "radius", "softness", "flow", "erase"});
        if (std::optional<filters::Stroke> stroke =
                filters::Stroke::of(read_params(part.kind(), json, {}).settings())) {
            part.strokes.push_back(std::move(*stroke));
        }
    }
}

/// Null if it is damaged, or was made for other points. The object is then found again.
filters::SelectionPtr read_selection(const Json& json, const filters::Prompts& prompts) {
    const auto bytes = [&](const char* key, Size size) {
        return io::from_packed_text(member(json, key, "").get<std::string>(), std::size_t(size.area()));
    };
    const std::optional<std::string> outline = bytes("outline", Selection::outline_size);
    const std::optional<std::string> likeness = bytes("likeness", Selection::likeness_size);
    return outline && likeness && member(json, "prompts", "") == prompts.text()
               ? std::make_shared<const Selection>(Selection{prompts.text(), *outline, *likeness})
               : nullptr;
}

MaskPart read_part(const Json& json, const FileSearch& search) {
    if (!json.is_object() || !json.contains("kind")) {
        throw Error("a part must be an object with a 'kind'");
    }
    const filters::MaskKind& kind = filters::find_mask_kind(member(json, "kind", "").get<std::string>());
    std::vector<std::string> keys{"kind", "params"};
    if (kind.input == MaskInput::strokes || kind.input == MaskInput::object) {
        keys.emplace_back(kind.input == MaskInput::strokes ? "strokes" : "selection");
    }
    filters::check_keys(json, keys);
    MaskPart part = part_of(read_params(kind, member(json, "params", Json::object()), search));
    read_strokes(member(json, "strokes", Json::array()), part);
    if (json.contains("selection")) {
        part.selection =
            read_selection(member(json, "selection", Json::object()), filters::Prompts::of(part.settings()));
    }
    return part;
}

/// Its lists are text, which keeps each on one line.
OrderedJson stored_stroke(const filters::Stroke& stroke) {
    std::vector<double> points;
    std::vector<double> pressures;
    for (const auto& [place, pressure] : stroke.dabs()) {
        points.insert(points.end(), {place.x, place.y});
        pressures.push_back(pressure);
    }
    const auto& [radius, softness, flow, erases] = stroke.brush();
    OrderedJson json{{"radius", radius},
                     {"softness", softness},
                     {"flow", flow},
                     {"erase", erases},
                     {"points", filters::to_text(points)}};
    if (std::ranges::min(pressures) < 1) {
        json["pressures"] = filters::to_text(pressures);
    }
    return json;
}

OrderedJson stored_part(const MaskPart& part, const std::filesystem::path& folder) {
    OrderedJson json{{"kind", part.kind().name}, {"params", stored_params(part.step, folder)}};
    if (part.kind().input == MaskInput::strokes) {
        for (const filters::Param& param : part.kind().params) {
            if (!filters::is_common_to_masks(param)) {
                json["params"].erase(param.name);
            }
        }
        std::ranges::transform(part.strokes, std::back_inserter(json["strokes"] = OrderedJson::array()), stored_stroke);
    }
    if (part.selection) {
        json["selection"] = {{"prompts", part.selection->prompts},
                             {"outline", io::to_packed_text(part.selection->outline)},
                             {"likeness", io::to_packed_text(part.selection->likeness)}};
    }
    return json;
}

} // namespace

Masks read_masks(const Json& json, const FileSearch& search) {
    if (json.size() > max_masks) {
        throw Error(fmt::format("there are too many masks: {}, where the limit is {}", json.size(), max_masks));
    }
    Masks masks;
    for (const auto& entry : json.items()) {
        check_mask_name(entry.key());
        Mask& mask = masks.emplace_back(Mask{entry.key()});
        if (!entry.value().is_array() || entry.value().size() > max_mask_parts) {
            throw Error(fmt::format("the mask '{}' must be a list of at most {} parts", mask.name, max_mask_parts));
        }
        for (const Json& part : entry.value()) {
            try {
                mask.parts.push_back(read_part(part, search));
            } catch (const Error& error) {
                throw Error(fmt::format("mask '{}', part {}: {}", mask.name, mask.parts.size() + 1, error.what()));
            }
        }
    }
    return masks;
}

OrderedJson stored_masks(const Masks& masks, const std::filesystem::path& folder) {
    auto json = OrderedJson::object();
    for (const Mask& mask : masks) {
        OrderedJson& parts = json[mask.name] = OrderedJson::array();
        for (const MaskPart& part : mask.parts) {
            parts.push_back(stored_part(part, folder));
        }
    }
    return json;
}

} // namespace lorikeet::recipe
