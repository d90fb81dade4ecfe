#include "engine/recipe/masks/mask_text.hpp"

#include "engine/core/text/text.hpp"
#include "engine/recipe/step_text.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
using filters::MaskInput;
namespace {

Step parse_part(std::string_view text, const OpenPart& open) {
    const std::size_t colon = std::min(text.find(':'), text.size());
    const filters::MaskKind& kind = filters::find_mask_kind(trimmed(text.substr(0, colon)));
    TypedSettings typed = split_settings(text.substr(std::min(colon + 1, text.size())), {"invert", "refine", "erase"});
    const auto file = kind.load != nullptr ? typed.extract("file") : TypedSettings::node_type();
    Step step = file && open ? open(kind, file.mapped()) : Step(kind, to_path(file ? file.mapped() : ""));
    if (const auto refine = typed.find("refine"); refine != typed.end() && !parse_number(refine->second)) {
        refine->second =
            std::to_string(int(std::get<bool>(parse_value(filters::boolean("refine", false, {}), refine->second))));
    }
    step.set_typed(typed);
    if ((kind.input == MaskInput::strokes && step.settings().list("points").empty()) ||
        (kind.input == MaskInput::object && !filters::Prompts::of(step.settings()).select_something())) {
        throw UsageError(fmt::format("{0}: needs points, as in {0}:points=0.4 0.6", kind.name));
    }
    // As a part of its own, an eraser takes from all that is before it.
    if (kind.input == MaskInput::strokes && step.settings().flag("erase")) {
        step.set({{"erase", false}, {"combine", "subtract"}});
    }
    return step;
}

bool is_plain_brush(const MaskPart& part) {
    const filters::Settings& settings = part.settings();
    return part.kind().input == MaskInput::strokes && !settings.flag("invert") && settings.number("refine") == 0 &&
           part.step.mix() == 1 && settings.text("combine") != "intersect";
}

/// A stroke joins the brush before it wherever that gives the same weights, so that strokes do not count as parts.
bool joins_last_brush(Mask& mask, const MaskPart& part) {
    if (mask.parts.empty() || !is_plain_brush(mask.parts.back()) || !is_plain_brush(part)) {
        return false;
    }
    MaskPart& last = mask.parts.back();
    filters::Brush brush = part.strokes.front().brush();
    brush.erases = last.settings().text("combine") != part.settings().text("combine");
    if (brush.erases && mask.parts.size() > 1) {
        return false;
    }
    last.strokes.emplace_back(brush, part.strokes.front().dabs());
    return true;
}

} // namespace

MaskPart part_of(Step step) {
    MaskPart part{std::move(step)};
    if (part.kind().input != MaskInput::strokes) {
        return part;
    }
    if (std::optional<filters::Stroke> stroke = filters::Stroke::of(part.settings())) {
        part.strokes.push_back(std::move(*stroke));
    }
    std::vector<std::pair<std::string, filters::Value>> defaults;
    for (const filters::Param& param : part.kind().params) {
        if (!filters::is_common_to_masks(param)) {
            defaults.emplace_back(param.name, param.initial);
        }
    }
    part.step.set(defaults);
    return part;
}

void add_typed_part(Masks& masks, std::string_view text, const OpenPart& open) {
    const std::size_t equals = text.find('=');
    const std::string name(trimmed(text.substr(0, equals)));
    const std::string_view before_colon = std::string_view(name).substr(0, name.find(':'));
    const auto is_kind = [&](const filters::MaskKind& kind) {
        return name != before_colon && kind.name == before_colon;
    };
    if (equals == std::string_view::npos || std::ranges::any_of(filters::mask_kinds(), is_kind)) {
        throw UsageError(
            fmt::format("a mask is NAME=KIND:key=value, as in sky=linear:y1=0.2,y2=0.5, not '{}'", text.substr(0, 60)));
    }
    check_mask_name(name);
    try {
        MaskPart part = part_of(parse_part(text.substr(equals + 1), open));
        const auto found = std::ranges::find(masks, name, &Mask::name);
        if (Mask& mask = found != masks.end() ? *found : masks.emplace_back(Mask{name});
            !joins_last_brush(mask, part)) {
            mask.parts.push_back(std::move(part));
        }
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("mask '{}': {}", name, error.what()));
    }
}

} // namespace lorikeet::recipe
