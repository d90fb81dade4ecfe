#pragma once

#include "engine/core/error.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/io/marks.hpp"
#include "engine/recipe/step.hpp"

/// Each photo's own edit, in a file beside it; docs/presets.md has the format.
namespace lorikeet::recipe {

/// By its name.
bool is_sidecar(const std::filesystem::path& file);

struct Edit {
    Recipe steps;
    /// Tells these stored steps from any others. Empty if there are none, or they could not be read.
    std::string stamp;
    io::Marks marks;
    /// Why the steps could not be read, with the file's name; often empty.
    std::string problem;
};

/// What is to be stored. All else stays as it is in the file, whoever wrote it.
struct EditChange {
    std::optional<Recipe> steps;
    /// Of the steps that those were made from.
    std::string stamp;
    io::Marks marks;
};

/// Reads and writes sidecars. A change that cannot go beside its photo waits in a spare folder. Any thread may use
/// it.
class Sidecars {
public:
    explicit Sidecars(std::filesystem::path spare_folder = platform::data_folder() / "edits")
        : spare_folder_(std::move(spare_folder)) {}

    /// Whatever is wrong is its `problem`.
    [[nodiscard]] Edit read(const std::filesystem::path& photo) const { return read(photo, true); }
    /// Quicker, as it leaves out the steps, and so reads no file of theirs.
    [[nodiscard]] Edit glance(const std::filesystem::path& photo) const { return read(photo, false); }

    struct Written {
        std::string stamp;
        /// What was kept aside, or where the edit went if not beside the photo.
        Warnings notes;
    };
    /// Nothing that it has not been told to replace is lost. Programs must take turns at it. Throws FileError.
    [[nodiscard]] Written write(const std::filesystem::path& photo, const EditChange& change) const;

private:
    [[nodiscard]] std::filesystem::path spare_of(const std::filesystem::path& photo) const;
    [[nodiscard]] Edit read(const std::filesystem::path& photo, bool with_steps) const;

    std::filesystem::path spare_folder_;
};

} // namespace lorikeet::recipe
