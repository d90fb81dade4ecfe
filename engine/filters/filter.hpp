#pragma once

#include "engine/filters/operation.hpp"
#include "engine/filters/param.hpp"
#include "engine/filters/placement.hpp"
#include "engine/io/profile.hpp"
#include "engine/nn/picture/picture_job.hpp"

#include <algorithm>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace lorikeet::filters {

/// What a filter made of its `file`. It is read once, when the step is made.
struct Attachment {
    Attachment() = default;
    Attachment(const Attachment&) = delete;
    Attachment& operator=(const Attachment&) = delete;
    virtual ~Attachment() = default;

    /// Settings that the file declares.
    std::vector<Param> params;
    /// Other defaults for the filter's own settings.
    std::map<std::string, Value> defaults;
    /// What was read beside the file itself.
    std::vector<std::filesystem::path> other_files;
};

/// Settings, and where the original lies in the picture that they are for.
struct PlacedSettings : Settings {
    Placement placement;
};

/// All that a filter may know when it builds its operations.
struct Context : PlacedSettings {
    /// Of the input and the output, as they are being rendered.
    Size size;
    Size output_size;
    /// Rendered pixels to a full-size pixel: lengths in the settings are multiplied by it.
    double scale = 1;
    Size full_size;
    bool opaque = true;
    /// Whether the picture is a mask that is being shown, which is to be moved as the photo is but not brightened.
    bool is_mask = false;
    io::Profile profile;
    /// What Filter::measure returned.
    TableData statistics;
    std::shared_ptr<const Attachment> attachment;
    /// For a filter that develops.
    const io::Sensor* sensor = nullptr;

    template <class Kind>
    [[nodiscard]] const Kind& attached() const {
        return dynamic_cast<const Kind&>(*attachment);
    }
};

/// What the user should know of how a step suits a photo. It may be empty.
struct Remark {
    std::string text;
    bool is_warning = false;
};

enum class Category : std::uint8_t { tone, color, detail, effect, geometry, mask };

/// The one declaration of a filter. Only the fields up to `build` are required.
struct Filter {
    std::string_view name;
    std::string_view title;
    Category category = Category::color;
    std::string_view help;
    std::vector<Param> params;
    Operations (*build)(const Context&) = nullptr;

    /// Settings that show the filter at work, as typed after `name:`, for the reference page and benchmarks.
    std::string_view example;
    /// Throws a UsageError if settings that are each in range do not go together.
    void (*check)(const Settings&) = nullptr;
    /// For a filter that may change the size; it then has no `mix`. In full-size pixels.
    Size (*output_size)(const Settings&, Size input) = nullptr;
    /// Where the input's points go, in full-size pixels. Without it, the input is stretched over the output.
    PointMap (*point_map)(const Settings&, Size input, Size output) = nullptr;
    /// The same for a filter that keeps the size, but bends the picture within it.
    Bend (*bend)(const PlacedSettings&, Size) = nullptr;
    Remark (*remark)(const PlacedSettings&) = nullptr;
    io::Profile (*output_profile)(const Settings&, const Attachment*) = nullptr;
    /// Reads `file`. Throws FileError.
    std::shared_ptr<const Attachment> (*load)(const std::filesystem::path&) = nullptr;
    bool file_is_optional = false;
    /// Looks at a sample of the step's whole input, which is the same whatever the zoom, tile or device.
    std::vector<float> (*measure)(const PlacedSettings&, const Image& sample) = nullptr;
    /// Takes that sample from the full-size input; nothing if these settings need none. Without it, the sample is about
    /// a million pixels, evenly picked.
    std::optional<Operations> (*sample)(const Settings&, Size input) = nullptr;
    /// Whether the sample is the whole input instead.
    bool measures_every_pixel = false;
    /// Whether it turns RAW data into a photo. It then comes first wherever it stands, and `build` is given camera
    /// colours and the survey of their highlights. It takes no `mix` and no mask.
    bool develops = false;
    /// If only some of its settings run a network: as typed, those that run none, for a first view.
    std::string_view without_network;
    /// Rounding may put a pixel that sits on a threshold on either side, so back ends may differ on a few.
    bool has_threshold = false;
    /// In place of `build`, for a filter that is a network. It declares its own `mix`. Throws a UsageError if the
    /// settings do not suit the network.
    nn::PictureJob (*network)(const Settings&, const Attachment*) = nullptr;

    /// Null if it has no such setting.
    [[nodiscard]] const Param* param_with(Role role) const {
        const auto found = std::ranges::find(params, role, &Param::role);
        return found != params.end() ? &*found : nullptr;
    }
};

/// Every filter, in the order of the reference page.
std::span<const Filter> registry();

/// Throws a UsageError that names the nearest filter.
const Filter& find_filter(std::string_view name);

std::string_view category_name(Category category);

} // namespace lorikeet::filters
