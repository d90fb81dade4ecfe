#include "engine/io/metadata/iptc.hpp"

#include "engine/core/image/geometry.hpp"
#include "engine/io/bytes.hpp"
#include "engine/io/metadata/metadata.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lorikeet::io {
namespace {

constexpr char dataset_marker = 0x1C;
constexpr std::string_view resource_marker = "8BIM";
constexpr std::uint64_t iptc_resource = 0x0404;
/// The resolution, two thumbnails, the profile, two copies of EXIF, and XMP.
constexpr std::array<std::uint64_t, 7> stale_resources{0x03ED, 0x0409, 0x040C, 0x040F, 0x0422, 0x0423, 0x0424};

/// Datasets of the application record, as the IPTC Photo Metadata Standard maps them.
const std::map<std::uint64_t, xmp::Property>& equivalents() {
    using enum xmp::Property::Form;
    static const std::map<std::uint64_t, xmp::Property> table{
        {5, {"dc:title", translations}},
        {15, {"photoshop:Category"}},
        {20, {"photoshop:SupplementalCategories", set}},
        {25, {"dc:subject", set}},
        {40, {"photoshop:Instructions"}},
        {55, {"photoshop:DateCreated"}},
        {80, {"dc:creator", sequence}},
        {85, {"photoshop:AuthorsPosition"}},
        {90, {"photoshop:City"}},
        {95, {"photoshop:State"}},
        {101, {"photoshop:Country"}},
        {103, {"photoshop:TransmissionReference"}},
        {105, {"photoshop:Headline"}},
        {110, {"photoshop:Credit"}},
        {115, {"photoshop:Source"}},
        {116, {"dc:rights", translations}},
        {120, {"dc:description", translations}},
        {122, {"photoshop:CaptionWriter"}},
    };
    return table;
}

} // namespace

void Iptc::add(std::string_view stored) {
    stored.remove_prefix(stored.starts_with(photoshop_prefix) ? photoshop_prefix.size() : 0);
    if (stored.starts_with(dataset_marker)) {
        datasets = stored;
    }
    while (stored.starts_with(resource_marker)) {
        const std::uint64_t id = big_endian(slice(stored, 4, 2));
        // After the number comes a name, which starts with its length and is padded to an even one.
        const std::size_t head = 6 + round_up<std::size_t>(big_endian(slice(stored, 6, 1)) + 1, 2) + 4;
        const std::size_t size = big_endian(slice(stored, head - 4, 4));
        std::string resource(take(stored, head + round_up<std::size_t>(size, 2)));
        if (resource.size() < head + size) {
            break;
        }
        resource.resize(round_up<std::size_t>(resource.size(), 2));
        if (id == iptc_resource) {
            datasets = resource.substr(head, size);
        } else if (std::ranges::count(stale_resources, id) == 0) {
            resources += resource;
        }
    }
}

std::string Iptc::as_resources() const {
    if (datasets.empty()) {
        return resources;
    }
    return std::string(resource_marker) + as_big_endian(iptc_resource, 2) + as_big_endian(0, 2) +
           as_big_endian(datasets.size(), 4) + datasets + std::string(datasets.size() % 2, '\0') + resources;
}

std::vector<xmp::Property> Iptc::as_xmp() const {
    constexpr std::uint64_t application_record = 2;
    constexpr std::uint64_t date_created = 55;
    std::map<std::uint64_t, xmp::Property> found;
    for (std::string_view rest = datasets; rest.size() >= 5 && rest.starts_with(dataset_marker);) {
        const std::string_view head = take(rest, 5);
        const std::uint64_t number = big_endian(head.substr(2, 1));
        std::string value = as_utf8(take(rest, big_endian(head.substr(3, 2))));
        if (number == date_created && value.size() == 8) {
            value = fmt::format("{}-{}-{}", value.substr(0, 4), value.substr(4, 2), value.substr(6));
        }
        if (big_endian(head.substr(1, 1)) == application_record && equivalents().contains(number)) {
            found.try_emplace(number, equivalents().at(number)).first->second.values.push_back(std::move(value));
        }
    }
    std::vector<xmp::Property> properties;
    std::ranges::transform(found, std::back_inserter(properties), [](const auto& entry) { return entry.second; });
    return properties;
}

} // namespace lorikeet::io
