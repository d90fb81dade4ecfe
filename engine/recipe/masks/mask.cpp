#include "engine/recipe/masks/mask.hpp"

#include "engine/core/text/text.hpp"
#include "engine/io/lettering.hpp"

#include <fmt/format.h>

namespace lorikeet::recipe {
using filters::MaskInput;
namespace {

constexpr std::size_t longest_name = 100;

bool are_alike(const MaskPtr& a, const MaskPtr& b) {
    return a == b || (a && b && *a == *b);
}

void collect(const Mask& mask, Masks& all) {
    if (std::ranges::count(all, mask.name, &Mask::name) > 0) {
        return;
    }
    for (const MaskPart& part : mask.parts) {
        if (part.other) {
            collect(*part.other, all);
        }
    }
    all.push_back(mask);
}

/// Resolves names to masks, each once.
class Linker {
public:
    explicit Linker(const Masks& masks) : masks_(masks) {}

    MaskPtr link(const std::string& name) {
        if (const auto known = linked_.find(name); known != linked_.end()) {
            return known->second;
        }
        if (const auto start = std::ranges::find(path_, name); start != path_.end()) {
            throw UsageError(fmt::format("masks cannot take each other in, as in the cycle {} -> {}",
                                         join({start, path_.end()}, " -> "), name));
        }
        Mask mask = find(name);
        path_.push_back(name);
        std::size_t parts = mask.parts.size();
        for (MaskPart& part : mask.parts) {
            if (part.kind().input == MaskInput::other_mask) {
                part.other = link(part.settings().text("name"));
                parts += part_counts_.at(part.other->name);
            }
        }
        path_.pop_back();
        part_counts_[name] = parts;
        if (parts > max_mask_parts) {
            throw UsageError(
                fmt::format("the mask '{}' has {} parts, and the limit is {}", name, parts, max_mask_parts));
        }
        return linked_[name] = std::make_shared<const Mask>(std::move(mask));
    }

private:
    [[nodiscard]] const Mask& find(const std::string& name) const {
        if (const auto found = std::ranges::find(masks_, name, &Mask::name); found != masks_.end()) {
            return *found;
        }
        std::vector<std::string> names;
        std::ranges::transform(masks_, std::back_inserter(names), &Mask::name);
        throw UnknownMask(fmt::format("there is no mask '{}'; {}", name.substr(0, longest_name),
                                      names.empty() ? "none has been defined" : "the masks are: " + join(names, ", ")));
    }

    const Masks& masks_;
    std::map<std::string, MaskPtr> linked_;
    std::map<std::string, std::size_t> part_counts_;
    std::vector<std::string> path_;
};

void check_amounts(const Masks& masks) {
    std::size_t strokes = 0;
    std::size_t points = 0;
    for (const Mask& mask : masks) {
        for (const MaskPart& part : mask.parts) {
            strokes += part.strokes.size();
            for (const filters::Stroke& stroke : part.strokes) {
                points += stroke.dabs().size();
            }
        }
    }
    for (const auto& [count, limit, what] : {std::tuple(masks.size(), max_masks, "masks"),
                                             {strokes, max_strokes, "strokes"},
                                             {points, max_stroke_points, "points in strokes"}}) {
        if (count > limit) {
            throw UsageError(fmt::format("there are too many {}: {}, where the limit is {}", what, count, limit));
        }
    }
}

/// The mask under a name that means nothing else among `taken`, to which it is added.
MaskPtr adopted(const MaskPtr& given, Masks& taken) {
    if (std::ranges::count(taken, *given) > 0) {
        return given;
    }
    Mask mask = *given;
    for (MaskPart& part : mask.parts) {
        if (part.other) {
            part.other = adopted(part.other, taken);
            part.step.set("name", part.other->name);
        }
    }
    // An earlier step may have brought the same mask, and had it renamed.
    const auto twin = std::ranges::find_if(
        taken, [&](const Mask& other) { return other.name.starts_with(mask.name + ' ') && other.parts == mask.parts; });
    const bool is_free = std::ranges::count(taken, mask.name, &Mask::name) == 0;
    if (!is_free && twin != taken.end()) {
        return std::make_shared<const Mask>(*twin);
    }
    mask.name = free_mask_name(taken, mask.name);
    return std::make_shared<const Mask>(taken.emplace_back(std::move(mask)));
}

} // namespace

bool Masking::operator==(const Masking& other) const {
    return name == other.name && is_grouped == other.is_grouped && are_alike(mask, other.mask);
}

const filters::MaskKind& MaskPart::kind() const {
    return *std::ranges::find(filters::mask_kinds(), step.filter().name, &filters::MaskKind::name);
}

bool MaskPart::lacks_selection() const {
    return kind().input == MaskInput::object && !selection && filters::Prompts::of(settings()).select_something();
}

bool MaskPart::operator==(const MaskPart& part) const {
    return step == part.step && strokes == part.strokes && selection == part.selection && are_alike(other, part.other);
}

bool Mask::has_part(const std::function<bool(const MaskPart&)>& is_it) const {
    return std::ranges::any_of(
        parts, [&](const MaskPart& part) { return is_it(part) || (part.other && part.other->has_part(is_it)); });
}

bool Mask::looks_at_picture() const {
    return has_part([](const MaskPart& part) {
        return part.kind().input == MaskInput::picture || part.settings().number("refine") > 0;
    });
}

bool Mask::measures() const {
    return has_part([](const MaskPart& part) {
        return part.kind().input == MaskInput::network || part.kind().input == MaskInput::object ||
               part.settings().number("refine") > 0;
    });
}

void check_mask_name(const std::string& name) {
    const auto is_barred = [](unsigned char letter) {
        return letter < ' ' || letter == ',' || letter == '=' || letter == '"';
    };
    if (name.empty() || name.size() > longest_name || name != trimmed(name) || !io::is_utf8(name) ||
        std::ranges::any_of(name, is_barred)) {
        throw UsageError(fmt::format(
            "a mask needs a name of up to {} bytes, without a comma, an equals sign or a double quote", longest_name));
    }
}

std::string free_mask_name(const Masks& masks, const std::string& wanted) {
    std::string name = wanted;
    for (int count = 2; std::ranges::count(masks, name, &Mask::name) > 0; ++count) {
        name = fmt::format("{} {}", wanted.size() + 4 <= longest_name ? wanted : "mask", count);
    }
    return name;
}

Masks joined(Masks masks, const Masks& more) {
    std::ranges::copy_if(more, std::back_inserter(masks),
                         [&](const Mask& mask) { return std::ranges::count(masks, mask.name, &Mask::name) == 0; });
    return masks;
}

Masks masks_of(const Recipe& recipe) {
    Masks all;
    for (const Step& step : recipe) {
        if (step.masking().mask) {
            collect(*step.masking().mask, all);
        }
    }
    return all;
}

MaskPtr linked_mask(const Masks& masks, const std::string& name) {
    check_amounts(masks);
    return Linker(masks).link(name);
}

void bind_masks(Recipe& recipe, const Masks& masks) {
    check_amounts(masks);
    Linker linker(masks);
    for (const Mask& mask : masks) {
        linker.link(mask.name);
    }
    for (Step& step : recipe) {
        if (const Masking& masking = step.masking(); !masking.name.empty()) {
            step.set_masking({masking.name, linker.link(masking.name), masking.is_grouped});
        }
    }
}

void adopt_mask(const Recipe& recipe, Step& step) {
    if (step.masking().mask) {
        Masks taken = masks_of(recipe);
        const MaskPtr mask = adopted(step.masking().mask, taken);
        check_amounts(taken);
        step.set_masking({mask->name, mask, step.masking().is_grouped});
    }
}

Recipe with_parts_changed(Recipe recipe, const std::function<void(MaskPart&)>& change) {
    Masks masks = masks_of(recipe);
    for (Mask& mask : masks) {
        std::ranges::for_each(mask.parts, change);
    }
    bind_masks(recipe, masks);
    return recipe;
}

std::vector<Step> steps_with_files(const Recipe& recipe) {
    std::vector<Step> steps = recipe;
    for (const Mask& mask : masks_of(recipe)) {
        std::ranges::transform(mask.parts, std::back_inserter(steps), &MaskPart::step);
    }
    std::erase_if(steps, [](const Step& step) { return !step.attachment(); });
    return steps;
}

} // namespace lorikeet::recipe
