#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"
#include "engine/filters/filter.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {

// Each is defined in the file of its name under library/.
// clang-format off
#define LORIKEET_FILTERS(entry) \
    entry(develop) \
    entry(exposure) \
    entry(contrast) \
    entry(tone) \
    entry(levels) \
    entry(curves) \
    entry(shadows_highlights) \
    entry(auto_levels) \
    entry(clahe) \
    entry(hue) \
    entry(saturation) \
    entry(vibrance) \
    entry(white_balance) \
    entry(color_mixer) \
    entry(grayscale) \
    entry(sepia) \
    entry(invert) \
    entry(lut) \
    entry(convert_profile) \
    entry(blur) \
    entry(sharpen) \
    entry(denoise) \
    entry(heal) \
    entry(median) \
    entry(bilateral) \
    entry(edges) \
    entry(dilate) \
    entry(erode) \
    entry(convolve) \
    entry(vignette) \
    entry(grain) \
    entry(threshold) \
    entry(posterize) \
    entry(pixelate) \
    entry(triangles) \
    entry(overlay) \
    entry(text) \
    entry(kernel) \
    entry(model) \
    entry(resize) \
    entry(upscale) \
    entry(lens) \
    entry(perspective) \
    entry(crop) \
    entry(rotate) \
    entry(flip)
// clang-format on

#define LORIKEET_DECLARE(name) Filter name();
#define LORIKEET_MAKE(name) library::name(),

namespace library {
LORIKEET_FILTERS(LORIKEET_DECLARE)
}

std::span<const Filter> registry() {
    static const std::vector<Filter> all{LORIKEET_FILTERS(LORIKEET_MAKE)};
    return all;
}

const Filter& find_filter(std::string_view name) {
    std::vector<std::string> names;
    for (const Filter& filter : registry()) {
        if (filter.name == american(name)) {
            return filter;
        }
        names.emplace_back(filter.name);
    }
    throw UsageError(fmt::format("there is no filter '{}'; the nearest is '{}'", name, nearest(american(name), names)));
}

std::string_view category_name(Category category) {
    constexpr std::array names{"Tone", "Colour", "Detail", "Effects", "Geometry", "Masks"};
    return names.at(static_cast<std::size_t>(category));
}

} // namespace lorikeet::filters
