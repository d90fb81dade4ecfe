#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/filters/filter.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {

// Each is defined in the file of its name under library/.
#define LORIKEET_FILTERS(entry)                                                                                        \
    entry(hue)                                                                                                         \
    entry(saturation)                                                                                                  \
    entry(blur)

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
        if (filter.name == name) {
            return filter;
        }
        names.emplace_back(filter.name);
    }
    throw UsageError(fmt::format("there is no filter '{}'; the nearest is '{}'", name, nearest(name, names)));
}

std::string_view category_name(Category category) {
    constexpr std::array names{"Tone", "Colour", "Detail", "Effects", "Geometry"};
    return names.at(static_cast<std::size_t>(category));
}

} // namespace lorikeet::filters
