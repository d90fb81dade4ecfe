#include "engine/recipe/basic.hpp"

#include "engine/filters/raw/camera_color.hpp"
#include "engine/recipe/development.hpp"

#include <set>

namespace lorikeet::recipe {
namespace {

constexpr std::array all_adjustments{
    Adjustment{"Temperature", "white-balance", "temperature", 3000, 10'000, "temperature"},
    Adjustment{"Tint", "white-balance", "tint", -0.5, 0.5, "tint"},
    Adjustment{"Exposure", "exposure", "stops", -3, 3, "exposure"},
    Adjustment{"Contrast", "contrast", "amount", 0.5, 1.5},
    Adjustment{"Highlights", "tone", "highlights", -1, 1, "highlight-gain"},
    Adjustment{"Shadows", "tone", "shadows"},
    Adjustment{"Whites", "tone", "whites"},
    Adjustment{"Blacks", "tone", "blacks"},
    Adjustment{"Clarity", "tone", "clarity"},
    Adjustment{"Dehaze", "tone", "dehaze"},
    Adjustment{"Vibrance", "vibrance", "amount"},
    Adjustment{"Saturation", "saturation", "amount", 0, 2},
};

/// Stands for all steps that have a mask.
constexpr std::string_view local_steps = "masks";

/// In their usual order, each as it is added. Tone comes before the crop, so that it does not change with that.
constexpr std::array<std::string_view, 12> usual_steps{"heal",
                                                       "white-balance:keep-brightness=true",
                                                       "exposure",
                                                       "tone",
                                                       "contrast",
                                                       "vibrance:amount=0,spare-skin=0.7",
                                                       "saturation",
                                                       local_steps,
                                                       "lens",
                                                       "perspective",
                                                       "rotate:degrees=0,crop=true",
                                                       "crop"};

/// Past the last for any other filter.
std::size_t rank_of(std::string_view filter) {
    return std::ranges::find(usual_steps, filter,
                             [](std::string_view step) { return step.substr(0, step.find(':')); }) -
           usual_steps.begin();
}

std::size_t rank_of(const Step& step) {
    return rank_of(step.masking().name.empty() ? step.filter().name : local_steps);
}

Recipe::const_iterator first_with(const Recipe& recipe, std::string_view filter, const std::string& mask) {
    return std::ranges::find_if(
        recipe, [&](const Step& step) { return step.filter().name == filter && step.masking().name == mask; });
}

std::size_t insert_at(Recipe& recipe, std::size_t place, const Step& step) {
    append(recipe, step);
    std::rotate(recipe.begin() + std::ptrdiff_t(place), recipe.end() - 1, recipe.end());
    return place;
}

/// Returns its index.
std::size_t insert(Recipe& recipe, const Step& step) {
    // A mask's steps go after those of earlier masks.
    const std::size_t rank = rank_of(step) + (step.masking().mask ? 1 : 0);
    if (step.filter().develops) {
        return insert_at(recipe, 0, step);
    }
    std::size_t place = rank < usual_steps.size() ? 0 : recipe.size();
    for (std::size_t i = place; i < recipe.size(); ++i) {
        const bool goes_first =
            recipe[i].filter().develops || (recipe[i].filter().network != nullptr && !recipe[i].masking().mask);
        place = goes_first || rank_of(recipe[i]) < rank ? i + 1 : place;
    }
    return insert_at(recipe, place, step);
}

/// Among the first steps that have its mask, in the usual order.
std::size_t insert_in_group(Recipe& recipe, Step step, const std::string& mask) {
    const auto has_mask = [&](const Step& other) { return other.masking().name == mask; };
    const auto first = std::ranges::find_if(recipe, has_mask);
    if (first == recipe.end()) {
        step.set_masking({mask, linked_mask(masks_of(recipe), mask)});
        return insert(recipe, step);
    }
    const auto place = std::find_if(first, recipe.end(), [&](const Step& other) {
        return !has_mask(other) || rank_of(other.filter().name) > rank_of(step.filter().name);
    });
    step.set_masking({mask, first->masking().mask, true});
    if (place == first) {
        first->set_masking(step.masking());
    }
    return insert_at(recipe, place - recipe.begin(), step);
}

/// Null unless the adjustment is one of its settings.
const Step* development_for(const Adjustment& adjustment, const Recipe& recipe, const Target& target) {
    return target.sensor != nullptr && target.mask.empty() && !adjustment.raw_setting.empty() ? development_of(recipe)
                                                                                              : nullptr;
}

/// With the white balance as shot spelt out, which the sliders have no other way to show.
Step spelt_out(Step development, const io::Sensor& sensor) {
    if (development.settings().number("temperature") == filters::automatic) {
        const filters::WhitePoint light = filters::light_of(sensor, sensor.neutral_as_shot);
        const double tint = std::clamp(light.tint + development.settings().number("tint"), -1.0, 1.0);
        development.set({{"temperature", std::round(light.temperature)}, {"tint", std::round(100 * tint) / 100 + 0.0}});
    }
    return development;
}

} // namespace

filters::Param Adjustment::param() const {
    return Step(filters::find_filter(filter)).param(setting);
}

double Adjustment::value_in(const Recipe& recipe, const Target& target) const {
    if (const Step* const development = development_for(*this, recipe, target)) {
        return spelt_out(*development, *target.sensor).settings().number(raw_setting);
    }
    const auto step = first_with(recipe, filter, target.mask);
    return step != recipe.end() ? step->settings().number(setting) : std::get<double>(param().neutral.value_or(0.0));
}

double Adjustment::resting_value(const Recipe& recipe, const Target& target) const {
    return value_in(development_for(*this, recipe, target) != nullptr ? with_development({}) : Recipe(), target);
}

std::size_t Adjustment::set_in(Recipe& recipe, double value, const Target& target) const {
    if (const Step* const development = development_for(*this, recipe, target)) {
        Step& step = recipe[development - recipe.data()];
        step = raw_setting == "temperature" || raw_setting == "tint" ? spelt_out(step, *target.sensor) : step;
        step.set(std::string(raw_setting), value);
        return development - recipe.data();
    }
    const std::size_t index = find_or_add(recipe, filters::find_filter(filter), target.mask);
    recipe[index].set(std::string(setting), value);
    recipe[index].enabled = true;
    return index;
}

std::span<const Adjustment> adjustments() {
    return all_adjustments;
}

const Adjustment& adjustment(std::string_view title) {
    return all_adjustments.at(std::ranges::find(all_adjustments, title, &Adjustment::title) - all_adjustments.begin());
}

bool is_adjusted(const Recipe& recipe, const Step& step) {
    const std::string_view filter = step.filter().name;
    return (step.filter().develops || std::ranges::count(all_adjustments, filter, &Adjustment::filter) > 0) &&
           first_with(recipe, filter, step.masking().name)->id == step.id;
}

std::size_t find_or_add(Recipe& recipe, const filters::Filter& filter, const std::string& mask) {
    if (const auto found = first_with(recipe, filter.name, mask); found != recipe.end()) {
        return found - recipe.cbegin();
    }
    const Step step = Step::parse(usual_steps.at(rank_of(filter.name)));
    return mask.empty() ? insert(recipe, step) : insert_in_group(recipe, step, mask);
}

std::size_t add_mask(Recipe& recipe, const MaskPtr& mask) {
    Step step = Step::parse("exposure");
    step.set_masking({mask->name, mask});
    return insert(recipe, step);
}

Recipe with_look(const Recipe& recipe, const Recipe& look) {
    const auto frames = [](const Step& step) {
        return step.filter().point_map != nullptr || step.filter().bend != nullptr;
    };
    const auto is_local = [](const Step& step) {
        return step.masking().mask || step.filter().param_with(filters::Role::spots) != nullptr;
    };
    Recipe result;
    std::ranges::copy_if(recipe, std::back_inserter(result), [&](const Step& step) {
        return (step.filter().develops && development_of(look) == nullptr) ||
               (frames(step) && std::ranges::none_of(look, frames)) ||
               (is_local(step) && std::ranges::none_of(look, is_local));
    });
    result.erase(result.begin() + std::ptrdiff_t(std::min(result.size(), max_steps - look.size())), result.end());
    for (const Step& step : look) {
        append(result, step);
    }
    return result;
}

Recipe with_steps(Recipe recipe, const Recipe& steps) {
    const Masks masks = masks_of(steps);
    std::erase_if(recipe,
                  [&](const Step& own) { return std::ranges::count(masks, own.masking().name, &Mask::name) > 0; });
    std::set<std::string> pasted;
    for (Step step : steps) {
        const auto old = std::ranges::find_if(recipe, [&](const Step& other) {
            return &other.filter() == &step.filter() && !other.masking().mask && !step.masking().mask &&
                   !pasted.contains(other.id);
        });
        if (old != recipe.end()) {
            step.id = *pasted.insert(old->id).first;
            *old = std::move(step);
        } else {
            const std::size_t index = insert(recipe, step);
            pasted.insert(recipe[index].id);
        }
    }
    return recipe;
}

} // namespace lorikeet::recipe
