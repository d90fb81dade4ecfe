#include "engine/recipe/step.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/masks/mask.hpp"
#include "engine/recipe/step_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace lorikeet::recipe {
namespace {

/// Runs `action`, and says in a UsageError which filter it was about.
template <class Action>
void about(const filters::Filter& filter, Action action) {
    try {
        action();
    } catch (const UsageError& error) {
        throw UsageError(fmt::format("{}: {}", filter.name, error.what()));
    }
}

bool has_plain_mix(const filters::Filter& filter) {
    return filter.output_size == nullptr && filter.network == nullptr && !filter.develops;
}

} // namespace

std::vector<filters::Param> params_of(const filters::Filter& filter) {
    std::vector<filters::Param> params = filter.params;
    if (has_plain_mix(filter)) {
        params.push_back(filters::number("mix", {.min = 0, .max = 1, .initial = 1}, "How much of the result to use."));
    }
    return params;
}

Step::Step(const filters::Filter& filter, const std::filesystem::path& file)
    : Step(filter, file, filter.load != nullptr && !file.empty() ? filter.load(file) : nullptr) {}

Step::Step(const filters::Filter& filter, const std::filesystem::path& file,
           std::shared_ptr<const filters::Attachment> attachment)
    : filter_(&filter), attachment_(std::move(attachment)) {
    if (filter.load != nullptr && !attachment_ && !filter.file_is_optional) {
        throw UsageError(fmt::format("{0}: needs a file, as in {0}:file=NAME", filter.name));
    }
    for (const filters::Param& declared : params()) {
        settings_.set(declared.name, declared.initial);
    }
    if (attachment_) {
        settings_.set("file", to_utf8(std::filesystem::canonical(std::filesystem::absolute(file).parent_path()) /
                                      file.filename()));
    }
}

Step Step::parse(std::string_view text) {
    const TypedStep typed = split_step(text);
    Step step(*typed.filter, to_path(typed.file));
    step.set_typed(typed.settings);
    return step;
}

void Step::set_typed(std::string_view text) {
    const std::map<std::string, std::string> typed = split_settings(text);
    if (typed.contains("file")) {
        throw UsageError("the file cannot be changed among the settings");
    }
    set_typed(typed);
}

void Step::set_typed(std::map<std::string, std::string> typed) {
    Masking masking = masking_;
    if (const auto name = typed.extract("mask")) {
        masking = {.name = name.mapped()};
    }
    // A kernel may have a setting of its own by this name.
    if (typed.contains("grouped") && !settings_.all().contains("grouped")) {
        about(*filter_, [&] {
            masking.is_grouped =
                std::get<bool>(parse_value(filters::boolean("grouped", false, {}), typed.extract("grouped").mapped()));
        });
    }
    std::vector<std::pair<std::string, filters::Value>> changes;
    for (const auto& setting : typed) {
        const filters::Param declared = param(setting.first);
        const std::string value =
            declared.type == filters::ParamType::text ? with_quotes_single(setting.second) : setting.second;
        about(*filter_, [&] { changes.emplace_back(declared.name, parse_value(declared, value)); });
    }
    set(changes);
    set_masking(std::move(masking));
}

bool Step::may_run_network() const {
    const auto differs = [this](const auto& quick) {
        return filters::to_text(settings_.at(quick.first)) != quick.second;
    };
    return enabled &&
           (filter_->network != nullptr || std::ranges::any_of(split_settings(filter_->without_network), differs));
}

bool Step::takes_mask() const {
    const std::optional<nn::PictureJob> job = network();
    return settings_.all().contains("mix") && filter_->category != filters::Category::mask &&
           (!job || job->scale() == 1);
}

void Step::set_masking(Masking masking) {
    if (!masking.name.empty() && !takes_mask()) {
        throw UsageError(
            fmt::format("{}: only a step that keeps the size, and is no development, takes a mask", filter_->name));
    }
    if (masking.name.empty() && masking.is_grouped) {
        throw UsageError(fmt::format("{}: only steps that have a mask can be grouped", filter_->name));
    }
    masking_ = std::move(masking);
}

std::vector<filters::Param> Step::params() const {
    std::vector<filters::Param> all = params_of(*filter_);
    if (attachment_) {
        all.insert(all.begin() + std::ssize(filter_->params), attachment_->params.begin(), attachment_->params.end());
        for (filters::Param& declared : all) {
            if (const auto other = attachment_->defaults.find(declared.name); other != attachment_->defaults.end()) {
                declared.initial = other->second;
            }
        }
    }
    return all;
}

filters::Param Step::param(std::string_view name) const {
    const std::vector<filters::Param> all = params();
    // A kernel may spell its own settings either way.
    for (const std::string& spelling : {std::string(name), american(name)}) {
        if (const auto found = std::ranges::find(all, spelling, &filters::Param::name); found != all.end()) {
            return *found;
        }
    }
    std::vector<std::string> names;
    std::ranges::transform(all, std::back_inserter(names), &filters::Param::name);
    throw UsageError(fmt::format("{}: there is no setting '{}'; the nearest is '{}' (of {})", filter_->name, name,
                                 nearest(name, names), join(names, ", ")));
}

void Step::set(const std::vector<std::pair<std::string, filters::Value>>& changes) {
    filters::Settings changed = settings_;
    for (const auto& change : changes) {
        const filters::Param declared = param(change.first);
        about(*filter_, [&] { check_value(declared, change.second); });
        changed.set(declared.name, change.second);
    }
    if (filter_->check != nullptr) {
        about(*filter_, [&] { filter_->check(changed); });
    }
    if (filter_->network != nullptr) {
        about(*filter_, [&] { filter_->network(changed, attachment_.get()); });
    }
    settings_ = std::move(changed);
}

Step Step::with_file(const std::filesystem::path& file) const {
    return carried_over_to(Step(*filter_, file));
}

Step Step::carried_over_to(Step fresh) const {
    fresh.id = id;
    fresh.enabled = enabled;
    fresh.set_masking(masking_);
    // What one network needs says nothing about another.
    if (filter_->network != nullptr &&
        !platform::is_same_file(to_path(fresh.settings_.text("file")), to_path(settings_.text("file")))) {
        return fresh;
    }
    const std::vector<filters::Param> wanted = fresh.params();
    for (const filters::Param& old : params()) {
        const auto same = std::ranges::find(wanted, old.name, &filters::Param::name);
        if (old.type != filters::ParamType::file && same != wanted.end() && same->type == old.type &&
            same->min <= old.min && same->max >= old.max) {
            fresh.settings_.set(old.name, settings_.at(old.name));
        }
    }
    return fresh;
}

std::optional<nn::PictureJob> Step::network() const {
    return filter_->network != nullptr ? std::optional(filter_->network(settings_, attachment_.get())) : std::nullopt;
}

double Step::mix() const {
    return settings_.all().contains("mix") ? settings_.number("mix") : 1;
}

bool Step::is_neutral() const {
    bool can_be = false;
    bool differs = false;
    for (const filters::Param& declared : filter_->params) {
        can_be = can_be || declared.neutral;
        differs = differs || (declared.neutral && settings_.at(declared.name) != *declared.neutral);
    }
    return (mix() == 0 && has_plain_mix(*filter_)) || (can_be && !differs);
}

std::string Step::text() const {
    std::vector<std::string> changed;
    for (const filters::Param& declared : params()) {
        if (const filters::Value& value = settings_.at(declared.name); value != declared.initial) {
            const bool is_text = declared.type == filters::ParamType::text;
            const std::string typed =
                is_text ? with_quotes_doubled(std::get<std::string>(value)) : filters::to_text(value);
            const std::string_view quote = is_text || typed.find(',') != std::string::npos ? "\"" : "";
            changed.push_back(fmt::format("{0}={1}{2}{1}", declared.name, quote, typed));
        }
    }
    if (!masking_.name.empty()) {
        changed.push_back(fmt::format("mask={}{}", masking_.name, masking_.is_grouped ? ",grouped=true" : ""));
    }
    return fmt::format("{}{}{}", filter_->name, changed.empty() ? "" : ":", join(changed, ","));
}

bool have_same_effect(const Recipe& a, const Recipe& b) {
    const auto working = [](const Recipe& recipe) {
        Recipe steps;
        // Even a neutral step says where a group starts, and what its mask looks at.
        std::ranges::copy_if(recipe, std::back_inserter(steps),
                             [](const Step& step) { return step.has_effect() || step.masking().mask; });
        for (Step& step : steps) {
            step.id.clear();
        }
        return steps;
    };
    return working(a) == working(b);
}

bool reads_file(const Recipe& recipe, const std::filesystem::path& file) {
    return std::ranges::any_of(steps_with_files(recipe), [&](const Step& step) {
        const auto is_it = [&](const std::filesystem::path& read) { return platform::is_same_file(file, read); };
        return is_it(to_path(step.settings().text("file"))) ||
               std::ranges::any_of(step.attachment()->other_files, is_it);
    });
}

Step example_step(const filters::Filter& filter, const std::filesystem::path& file) {
    const std::string with_file = file.empty() ? "" : fmt::format(R"(,file="{}")", to_utf8(file));
    return Step::parse(fmt::format("{}:{}{}", filter.name, filter.example, with_file));
}

void append(Recipe& recipe, Step step) {
    if (recipe.size() >= max_steps) {
        throw UsageError(fmt::format("there can be at most {} steps", max_steps));
    }
    std::set<std::string> taken{""};
    for (const Step& other : recipe) {
        taken.insert(other.id);
    }
    for (int count = 1; taken.contains(step.id); ++count) {
        step.id = fmt::format("{}-{}", step.filter().name, count);
    }
    adopt_mask(recipe, step);
    recipe.push_back(std::move(step));
}

} // namespace lorikeet::recipe
