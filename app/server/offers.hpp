#pragma once

#include "app/server/reply.hpp"
#include "engine/recipe/preset.hpp"

namespace lorikeet::server {

/// All that a request may name. Every file is read at the start, so no request ever leads to a path.
class Offers {
public:
    /// The built-in presets, the default classifier if it has been downloaded, and these files and folders. Throws
    /// FileError.
    explicit Offers(const std::vector<std::string>& paths);

    // These throw a UsageError that lists what there is.

    [[nodiscard]] const recipe::Preset& preset(const std::string& name) const;
    [[nodiscard]] const recipe::Step& classifier(const std::string& name) const;
    /// As recipe::Step::parse(), where a `file` is the name of an offer.
    [[nodiscard]] recipe::Step step(std::string_view text) const;
    /// The same for recipe::add_typed_part().
    void add_mask_part(recipe::Masks& masks, std::string_view text) const;

    /// An array of `name` and `kind`.
    [[nodiscard]] Json to_json() const;

private:
    /// Returns whether the file is of a kind that can be offered.
    bool add(const std::filesystem::path& file);
    void add_network(const std::string& name, const std::filesystem::path& file);

    std::map<std::string, recipe::Preset> presets_;
    std::map<std::string, recipe::Step> luts_;
    std::map<std::string, recipe::Step> models_;
    std::map<std::string, recipe::Step> classifiers_;
    /// Networks as parts of a mask.
    std::map<std::string, recipe::Step> segmenters_;
    /// By kind and name, to tell two files of one name from one that is given twice.
    std::map<std::string, std::filesystem::path> files_;
};

} // namespace lorikeet::server
