#pragma once

#include "engine/core/image/geometry.hpp"

#include <optional>
#include <string>
#include <vector>

namespace lorikeet::io {

/// A text as it is set, cut to its ink.
struct Lettering {
    Size size;
    /// A byte for each pixel, where 255 is all ink.
    std::vector<std::uint8_t> coverage;
    /// The size that the font was set in. It is that which was asked for, unless that is tiny or takes much memory.
    double font_pixels = 0;
};

enum class Alignment : std::uint8_t { left, centre, right };

/// Also false if it holds a NUL.
bool is_utf8(std::string_view text);

/// By Pango, without markup. Lines wrap at `line_length` times the font's size. Nothing if the text leaves no ink.
std::optional<Lettering> set_text(const std::string& text, const std::string& font, double font_pixels,
                                  double line_length, Alignment alignment);

} // namespace lorikeet::io
