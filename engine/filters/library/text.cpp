#include "engine/core/error.hpp"
#include "engine/filters/compositing/lay_over.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "engine/io/lettering.hpp"

namespace lorikeet::filters::library {
namespace {

void check(const Settings& settings) {
    if (settings.list("color").size() != 3) {
        throw UsageError("color must be three numbers: red, green and blue");
    }
}

/// The letters in their colour, over a soft black shadow.
Image inked(const io::Lettering& lettering, const std::vector<double>& color, double shadow) {
    const double blur = lettering.font_pixels / 20;
    const int border = shadow > 0 ? int(std::ceil(3 * blur)) : 0;
    cv::Mat_<std::uint8_t> ink;
    cv::copyMakeBorder(cv::Mat(lettering.coverage).reshape(1, lettering.size.height), ink, border, border, border,
                       border, cv::BORDER_CONSTANT);
    cv::Mat_<std::uint8_t> shade;
    cv::GaussianBlur(ink, shade, {}, blur);
    Image pixels({ink.cols, ink.rows}, Depth::u8);
    for (int y = 0; y < ink.rows; ++y) {
        for (int x = 0; x < ink.cols; ++x) {
            const float cover = to_unit(ink(y, x));
            const float alpha = cover + (1 - cover) * float(shadow) * std::min(2 * to_unit(shade(y, x)), 1.0F);
            const auto level = [&](double full) {
                return from_unit<std::uint8_t>(float(full) * cover / std::max(alpha, 1e-6F));
            };
            pixels.row<std::array<std::uint8_t, 4>>(y)[x] = {level(color[0]), level(color[1]), level(color[2]),
                                                             from_unit<std::uint8_t>(alpha)};
        }
    }
    return pixels;
}

Operations build(const Context& step) {
    // It is set at full size whatever the zoom, so that a preview breaks its lines at the same words.
    const Size photo = step.full_size;
    const double shorter = std::min(photo.width, photo.height);
    const double font_pixels = step.number("size") * shorter;
    const double margins = 2 * std::min(step.number("margin"), 0.4) * shorter;
    const std::string& corner = step.text("corner");
    const auto side = corner.ends_with("left") ? io::Alignment::left : io::Alignment::right;
    const std::optional<io::Lettering> lettering =
        io::set_text(step.text("text"), step.text("font"), font_pixels, (photo.width - margins) / font_pixels,
                     corner == "center" ? io::Alignment::centre : side);
    if (!lettering) {
        return {};
    }
    const Image pixels = inked(*lettering, step.list("color"), step.number("shadow"));
    const double scale = std::min({font_pixels / lettering->font_pixels, (photo.width - margins) / pixels.width(),
                                   (photo.height - margins) / pixels.height()});
    return {lay_over(step, {pixels}, scale * step.scale)};
}

} // namespace

Filter text() {
    return {
        .name = "text",
        .title = "Text",
        .category = Category::effect,
        .help = "Writes a watermark or a caption, in any script that an installed font has. Long lines wrap.",
        .params =
            {
                filters::text("text", "", "Exactly as it is to appear. There is no markup."),
                corner_param(),
                number(
                    "size", {.min = 0.005, .max = 0.5, .initial = 0.04},
                    "Of the font, as a share of the photo's shorter side. A text that does not fit is made smaller."),
                margin_param(),
                filters::text("font", "sans", "A family, and perhaps a style, such as serif bold italic."),
                list("color", 0, 1, {1, 1, 1}, "Red, green and blue, in sRGB."),
                number("shadow", {.min = 0, .max = 1, .initial = 0.3},
                       "Of a dark halo, which keeps it legible on white."),
                number("opacity", {.min = 0, .max = 1, .initial = 1, .neutral = 0}, "0 is invisible."),
            },
        .build = build,
        .example = "text=Lorikeet,size=0.2",
        .check = check,
    };
}

} // namespace lorikeet::filters::library
