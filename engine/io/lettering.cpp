#include "engine/io/lettering.hpp"

#include "engine/core/system/fork_guard.hpp"
#include "engine/io/readers/vips_decoder.hpp"

#include <fmt/format.h>

namespace lorikeet::io {

bool is_utf8(std::string_view text) {
    return g_utf8_validate(text.data(), gssize(text.size()), nullptr) != 0;
}

std::optional<Lettering> set_text(const std::string& text, const std::string& font, double font_pixels,
                                  double line_length, Alignment alignment) {
    if (!has_vips_operation("text")) {
        throw Error("text: this installation's libvips was built without Pango");
    }
    static const ForkGuard pango; // It looks for fonts on threads of its own.
    pango.check("Pango, which sets text,");
    // No letter takes much more than two squares of the font's size, and no line is longer than all of them.
    const auto letters = double(g_utf8_strlen(text.c_str(), -1) + 1);
    const double length = std::clamp(line_length, 1.0, 4 * letters);
    const double lines = double(std::ranges::count(text, '\n')) + 2 * letters / length + 1;
    const double size = std::min(
        {std::max(font_pixels, 48.0), 600.0, std::sqrt(4e6 / (length * lines)), 16'000 / std::max(length, 2 * lines)});
    const std::unique_ptr<char, decltype(&g_free)> plain(g_markup_escape_text(text.c_str(), -1), g_free);
    constexpr std::array alignments{VIPS_ALIGN_LOW, VIPS_ALIGN_CENTRE, VIPS_ALIGN_HIGH};
    try {
        const vips::VImage ink =
            vips::VImage::text(plain.get(), vips::VImage::option()
                                                ->set("font", fmt::format("{} {:.2f}px", font, size).c_str())
                                                ->set("width", int(length * size) + 1)
                                                ->set("wrap", VIPS_TEXT_WRAP_WORD_CHAR)
                                                ->set("align", alignments.at(std::size_t(alignment))));
        // Asking for the whole image would start libvips' threads, which the child of a fork would wait for for ever.
        const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> all(vips_region_new(ink.get_image()),
                                                                         g_object_unref);
        std::size_t count = 0;
        const std::unique_ptr<VipsPel, decltype(&g_free)> first(
            vips_region_fetch(all.get(), 0, 0, ink.width(), ink.height(), &count), g_free);
        if (!first) {
            throw vips::VError();
        }
        return Lettering{{ink.width(), ink.height()}, {first.get(), first.get() + count}, size};
    } catch (const vips::VError&) {
        return std::nullopt; // That is how it answers a text of spaces.
    }
}

} // namespace lorikeet::io
