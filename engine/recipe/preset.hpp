#pragma once

#include "engine/core/system/files.hpp"
#include "engine/recipe/masks/mask.hpp"

/// Recipes as stored JSON; docs/presets.md has the format.
namespace lorikeet::recipe {

/// It added masks. A recipe without any is written as version 1.
constexpr int newest_preset_version = 2;
constexpr std::size_t largest_preset = 16 * mebibyte;

struct Preset {
    std::string name;
    std::string description;
    Recipe recipe;
    /// Also those that no step uses.
    Masks masks;
    /// The settings of another program's preset that no step stands for.
    std::vector<std::string> left_out;

    /// For the user; empty if nothing was left out.
    [[nodiscard]] std::string warning() const;
};

const std::vector<Preset>& built_in_presets();

/// Files that it names are found relative to it. It may also be a sidecar, or Lightroom's .xmp. Throws FileError.
Preset read_preset(const std::filesystem::path& file);

/// As if it were in `file`. Throws an Error.
Preset parse_preset(std::string_view text, const std::filesystem::path& file);

/// Whether a JSON file is meant as one, even if it has mistakes, rather than as some other program's.
bool looks_like_preset(const std::filesystem::path& file);

/// A file if there is one of that name, otherwise a built-in preset. Throws UsageError or FileError.
Preset find_preset(std::string_view name_or_file);

/// With every setting, so that it means the same if a default ever changes. Of the `spare` masks, it also has those
/// that no step uses.
std::string preset_text(const Recipe& recipe, const std::filesystem::path& file, const Masks& spare = {});
void write_preset(const Recipe& recipe, PendingFile& file);

} // namespace lorikeet::recipe
