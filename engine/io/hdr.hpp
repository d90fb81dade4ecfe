#pragma once

// Private to engine/io.

#include "engine/core/image/image.hpp"
#include "engine/io/color_tag.hpp"

namespace lorikeet::io {

/// Turns pixels with the PQ or the HLG curve into ones with the same primaries and the sRGB curve. The reference white
/// of ITU-R BT.2408 becomes white, unless the picture has brighter parts, for which the brightest tones make room.
void map_hdr_down(const Image& pixels, ColorTag::Curve curve);

} // namespace lorikeet::io
