#pragma once

#include "engine/filters/filter.hpp"

#include <filesystem>
#include <string>
#include <vector>

namespace lorikeet::recipe {

struct Mask;
using MaskPtr = std::shared_ptr<const Mask>;

/// Where a step applies. A step holds its mask, so any part of a recipe is complete by itself.
struct Masking {
    /// Empty for everywhere.
    std::string name;
    /// Null until bind_masks() has found it.
    MaskPtr mask;
    /// Whether it is blended as one with the step before it, if that has the same mask.
    bool is_grouped = false;

    /// Masks count by what they hold.
    bool operator==(const Masking& other) const;
};

/// A filter with valid settings.
class Step {
public:
    /// With default settings. `file` is read now, and may add settings. Throws UsageError or FileError.
    explicit Step(const filters::Filter& filter, const std::filesystem::path& file = {});
    /// The same, with what has been read of the file already.
    Step(const filters::Filter& filter, const std::filesystem::path& file,
         std::shared_ptr<const filters::Attachment> attachment);

    /// From `name` or `name:key=value,key=value`.
    static Step parse(std::string_view text);

    [[nodiscard]] const filters::Filter& filter() const { return *filter_; }
    [[nodiscard]] const filters::Settings& settings() const { return settings_; }
    [[nodiscard]] const std::shared_ptr<const filters::Attachment>& attachment() const { return attachment_; }
    /// The filter's, then its file's, then `mix`.
    [[nodiscard]] std::vector<filters::Param> params() const;
    /// Throws a UsageError that names the nearest key.
    [[nodiscard]] filters::Param param(std::string_view name) const;

    /// Changes settings other than `file`, all or none. Throws UsageError.
    void set(const std::vector<std::pair<std::string, filters::Value>>& changes);
    /// From `key=value,key=value`.
    void set_typed(std::string_view text);
    /// Also `mask` and `grouped`.
    void set_typed(std::map<std::string, std::string> typed);
    void set(const std::string& name, filters::Value value) { set({{name, std::move(value)}}); }

    /// The same step with another file, or the same file read again. Settings that still apply are kept.
    [[nodiscard]] Step with_file(const std::filesystem::path& file) const;
    /// The second half of that, for a step that has just been made from the file.
    [[nodiscard]] Step carried_over_to(Step fresh) const;

    /// Nothing unless the step is a network.
    [[nodiscard]] std::optional<nn::PictureJob> network() const;

    /// Also true of a development by a network.
    [[nodiscard]] bool may_run_network() const;

    /// Whether it keeps the size, and so can have a mask.
    [[nodiscard]] bool takes_mask() const;
    [[nodiscard]] const Masking& masking() const { return masking_; }
    /// Throws a UsageError unless it takes one.
    void set_masking(Masking masking);

    /// How much of the result is used, from 0 to 1.
    [[nodiscard]] double mix() const;
    [[nodiscard]] bool is_neutral() const;
    [[nodiscard]] bool has_effect() const { return enabled && !is_neutral(); }
    /// As parse() takes it, without the settings that are at their defaults.
    [[nodiscard]] std::string text() const;

    /// A file that was read twice counts as two files.
    bool operator==(const Step&) const = default;

    /// Names the step within its recipe.
    std::string id;
    bool enabled = true;

private:
    const filters::Filter* filter_;
    filters::Settings settings_;
    std::shared_ptr<const filters::Attachment> attachment_;
    Masking masking_;
};

/// Steps, in the order that they run.
using Recipe = std::vector<Step>;

constexpr std::size_t max_steps = 200;

/// Adds a step, with an id that no other has. Its mask is renamed if the recipe has another of that name.
void append(Recipe& recipe, Step step);

/// Whether they are equal but for ids, and for steps that change nothing.
bool have_same_effect(const Recipe& a, const Recipe& b);

/// Whether a step was made from this file, which is then an input and must not be replaced.
bool reads_file(const Recipe& recipe, const std::filesystem::path& file);

/// The filter with its Filter::example settings, and with `file` if it needs one.
Step example_step(const filters::Filter& filter, const std::filesystem::path& file = {});

/// The settings of a step whose file, if any, declares none.
std::vector<filters::Param> params_of(const filters::Filter& filter);

} // namespace lorikeet::recipe
