#pragma once

#include "engine/recipe/preset.hpp"
#include "engine/render/demand.hpp"

#include <mutex>

namespace lorikeet::python {

/// A recipe that never changes, with its masks. Any thread may use it.
class Steps {
public:
    /// A step as it is typed, or all those of another recipe.
    using Part = std::variant<std::string, std::shared_ptr<Steps>>;

    explicit Steps(recipe::Preset preset) : preset_(std::move(preset)) {}
    /// `masks` are typed as after --mask. Throws UsageError or FileError.
    static std::shared_ptr<Steps> join(const std::vector<Part>& parts, const std::vector<std::string>& masks);
    /// None if the photo has no sidecar. Throws FileError.
    static std::shared_ptr<Steps> of_photo(const std::filesystem::path& photo);

    /// A preset that means the same from any folder, and back.
    [[nodiscard]] std::string stored() const;
    static std::shared_ptr<Steps> from_stored(std::string_view text);

    [[nodiscard]] const recipe::Preset& preset() const { return preset_; }
    [[nodiscard]] const recipe::Recipe& recipe() const { return preset_.recipe; }
    [[nodiscard]] std::shared_ptr<Steps> showing_mask(const std::string& name) const;

    /// Downloads the network that finds objects, if a mask needs it and it is missing.
    void fetch_networks(const std::stop_token& stop) const;

    struct Outlook : render::Demand {
        Size result;
    };
    /// Throws an Error if the steps do not fit such a picture.
    [[nodiscard]] Outlook outlook(const io::Picture& source) const;

private:
    recipe::Preset preset_;
    /// Planning costs as much as a small picture does, and most callers have one size.
    mutable std::optional<std::pair<std::tuple<Size, Depth, bool>, render::Demand>> last_;
    mutable std::mutex mutex_;
};

} // namespace lorikeet::python
