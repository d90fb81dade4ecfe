#pragma once

#include "engine/core/image/point_map.hpp"

#include <string_view>
#include <vector>

namespace lorikeet::io {

/// DNG's GainMap opcode: a grid of factors for some of the samples.
struct GainMap {
    /// It is for every `pitch`th row and column of this area, and for some of the planes there.
    Rect area;
    Size pitch;
    int first_plane = 0;
    int planes = 1;
    /// The grid's first point and its spacing are fractions of the active area.
    Size points;
    Point origin;
    Point spacing;
    int map_planes = 1;
    std::vector<float> gains;

    [[nodiscard]] bool covers(int x, int y, int plane) const;
    [[nodiscard]] double gain_at(Point fraction, int plane) const;
};

/// Other opcodes, and maps that make no sense, are passed over.
std::vector<GainMap> read_gain_maps(std::string_view opcodes);

} // namespace lorikeet::io
