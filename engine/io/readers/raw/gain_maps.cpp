#include "engine/io/readers/raw/gain_maps.hpp"

#include "engine/io/bytes.hpp"

#include <bit>
#include <optional>

namespace lorikeet::io {
namespace {

/// The layout is that of DNG 1.7, chapter 7. It is big-endian whatever the file is.
std::optional<GainMap> read_map(std::string_view bytes) {
    constexpr std::size_t header_bytes = 76;
    const auto whole = [&](std::size_t at) {
        return int(std::min<std::uint64_t>(big_endian(slice(bytes, at, 4)), 1U << 20U));
    };
    const auto real = [&](std::size_t at) { return std::bit_cast<double>(big_endian(slice(bytes, at, 8))); };
    GainMap map{Rect::between(whole(4), whole(0), whole(12), whole(8)),
                {whole(28), whole(24)},
                whole(16),
                whole(20),
                {whole(36), whole(32)},
                {real(64), real(56)},
                {real(48), real(40)},
                whole(72)};
    const auto count = std::uint64_t(map.points.area()) * std::uint64_t(map.map_planes);
    if (count == 0 || bytes.size() != header_bytes + 4 * count || map.pitch.area() == 0 ||
        !std::isfinite(map.origin.length() + map.spacing.length())) {
        return std::nullopt;
    }
    for (std::size_t at = header_bytes; at < bytes.size(); at += 4) {
        const auto gain = std::bit_cast<float>(std::uint32_t(big_endian(slice(bytes, at, 4))));
        map.gains.push_back(gain > 0 && gain < 100 ? gain : 1);
    }
    return map;
}

} // namespace

bool GainMap::covers(int x, int y, int plane) const {
    return area.contains({x, y, 1, 1}) && (x - area.x) % pitch.width == 0 && (y - area.y) % pitch.height == 0 &&
           plane >= first_plane && plane < first_plane + planes;
}

double GainMap::gain_at(Point fraction, int plane) const {
    const double x = std::clamp((fraction.x - origin.x) / std::max(spacing.x, 1e-9), 0.0, points.width - 1.0);
    const double y = std::clamp((fraction.y - origin.y) / std::max(spacing.y, 1e-9), 0.0, points.height - 1.0);
    const auto along_row = [&](int row) {
        const auto at = [&](int column) {
            const std::size_t point =
                std::size_t(std::min(row, points.height - 1)) * points.width + std::min(column, points.width - 1);
            return double(gains[point * map_planes + std::min(plane - first_plane, map_planes - 1)]);
        };
        return std::lerp(at(int(x)), at(int(x) + 1), x - std::floor(x));
    };
    return std::lerp(along_row(int(y)), along_row(int(y) + 1), y - std::floor(y));
}

std::vector<GainMap> read_gain_maps(std::string_view opcodes) {
    constexpr std::uint64_t gain_map = 9;
    constexpr std::size_t most_maps = 36;
    std::vector<GainMap> maps;
    // After their count, each has an id, a version, flags, and the size of its parameters.
    for (std::string_view rest = slice(opcodes, 4); rest.size() >= 16 && maps.size() < most_maps;) {
        const std::string_view parameters = slice(rest, 16, big_endian(slice(rest, 12, 4)));
        if (std::optional<GainMap> map =
                big_endian(slice(rest, 0, 4)) == gain_map ? read_map(parameters) : std::nullopt) {
            maps.push_back(std::move(*map));
        }
        rest.remove_prefix(16 + parameters.size());
    }
    return maps;
}

} // namespace lorikeet::io
