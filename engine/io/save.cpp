#include "engine/core/simd.hpp"
#include "engine/core/srgb.hpp"
#include "engine/io/container.hpp"
#include "engine/io/upload.hpp"
#include "engine/io/vips.hpp"

#include <fmt/format.h>

namespace lorikeet::io {
using vips::VImage;
namespace {

/// RGBA pixels as a file is to hold them.
struct Layout {
    Image pixels;
    Depth depth = Depth::u8;
    bool grey = false;
    bool alpha = false;
    bool linear = false;
    std::string icc;
    std::stop_token stop;
    OnProgress on_progress;

    [[nodiscard]] int bands() const { return (grey ? 1 : 3) + (alpha ? 1 : 0); }
};

template <class From, class To>
void lay_out_row(const Layout& layout, const From* from, To* to, int width) {
    const bool over_white = !layout.alpha && !layout.pixels.opaque();
    if constexpr (std::is_same_v<From, To>) {
        if (layout.bands() == 3 && !over_white && !layout.linear) {
            vectorised([=] {
                LORIKEET_INDEPENDENT
                for (int x = 0; x < width; ++x) {
                    to[3 * x] = from[4 * x];
                    to[3 * x + 1] = from[4 * x + 1];
                    to[3 * x + 2] = from[4 * x + 2];
                }
            });
            return;
        }
    }
    for (int x = 0; x < width; ++x, from += 4) {
        const float alpha = to_unit(from[3]);
        for (int channel = 0; channel < (layout.grey ? 1 : 3); ++channel) {
            const float value = over_white ? std::lerp(1.0F, to_unit(from[channel]), alpha) : to_unit(from[channel]);
            *to++ = from_unit<To>(layout.linear ? float(srgb_to_linear(value)) : value);
        }
        if (layout.alpha) {
            *to++ = from_unit<To>(alpha);
        }
    }
}

int generate(VipsRegion* region, void* /*sequence*/, void* data, void* /*unused*/, gboolean* /*stop*/) {
    const Layout& layout = *static_cast<const Layout*>(data);
    const VipsRect& rect = region->valid;
    if (layout.stop.stop_requested()) {
        return -1;
    }
    report_progress(layout.on_progress, rect.top, layout.pixels.height());
    with_sample_type(layout.pixels.depth(), [&]<class From>(From) {
        with_sample_type(layout.depth, [&]<class To>(To) {
            for (int y = rect.top; y < rect.top + rect.height; ++y) {
                lay_out_row(layout, layout.pixels.row<From>(y) + 4 * rect.left,
                            reinterpret_cast<To*>(VIPS_REGION_ADDR(region, rect.left, y)), rect.width);
            }
        });
    });
    return 0;
}

/// Rows are converted as the encoder asks for them. `layout` must outlive the result.
VImage make_image(Layout& layout, const Origin& origin, Strip strip) {
    constexpr std::array sample_formats{VIPS_FORMAT_UCHAR, VIPS_FORMAT_USHORT, VIPS_FORMAT_FLOAT};
    constexpr std::array grey_spaces{VIPS_INTERPRETATION_B_W, VIPS_INTERPRETATION_GREY16, VIPS_INTERPRETATION_B_W};
    constexpr std::array rgb_spaces{VIPS_INTERPRETATION_sRGB, VIPS_INTERPRETATION_RGB16, VIPS_INTERPRETATION_scRGB};
    const auto depth = static_cast<std::size_t>(layout.depth);
    VImage image(vips_image_new());
    constexpr double pixels_per_mm = 72 / 25.4;
    vips_image_init_fields(image.get_image(), layout.pixels.width(), layout.pixels.height(), layout.bands(),
                           sample_formats.at(depth), VIPS_CODING_NONE,
                           (layout.grey ? grey_spaces : rgb_spaces).at(depth), pixels_per_mm, pixels_per_mm);
    if (vips_image_pipelinev(image.get_image(), VIPS_DEMAND_STYLE_THINSTRIP, nullptr) != 0 ||
        vips_image_generate(image.get_image(), nullptr, generate, nullptr, &layout, nullptr) != 0) {
        throw vips::VError();
    }
    if (origin.metadata) {
        origin.metadata->apply_to(image, strip);
    }
    set_blob(image, VIPS_META_ICC_NAME, layout.icc);
    return image;
}

bool has_field(const VImage& image, const char* field) {
    return image.get_typeof(field) != 0;
}

void encode(const VImage& image, const SaveOptions& options, const vips::VTarget& target) {
    const bool lossless = options.quality == 100;
    const bool deep = image.format() != VIPS_FORMAT_UCHAR;
    switch (options.format) {
    case Format::jpeg:
        image.jpegsave_target(target, VImage::option()->set("Q", options.quality));
        break;
    case Format::png:
        // Paeth prediction at a light level is both quicker and smaller than the defaults, on photos.
        image.pngsave_target(target,
                             VImage::option()->set("filter", VIPS_FOREIGN_PNG_FILTER_PAETH)->set("compression", 3));
        break;
    case Format::tiff: {
        // libvips 8.14 writes IPTC into TIFF in a form that other programs cannot parse.
        VImage without_iptc = image.copy();
        without_iptc.remove(VIPS_META_IPTC_NAME);
        constexpr std::uint64_t classic_limit = std::uint64_t{3} << 30U;
        const auto predictor = image.format() == VIPS_FORMAT_FLOAT ? VIPS_FOREIGN_TIFF_PREDICTOR_FLOAT
                                                                   : VIPS_FOREIGN_TIFF_PREDICTOR_HORIZONTAL;
        without_iptc.tiffsave_target(target,
                                     VImage::option()
                                         ->set("compression", VIPS_FOREIGN_TIFF_COMPRESSION_DEFLATE)
                                         ->set("predictor", predictor)
                                         ->set("bigtiff", VIPS_IMAGE_SIZEOF_IMAGE(image.get_image()) > classic_limit));
        break;
    }
    case Format::webp:
        image.webpsave_target(target, VImage::option()->set("Q", options.quality)->set("lossless", lossless));
        break;
    case Format::avif:
        image.heifsave_target(target, VImage::option()
                                          ->set("Q", options.quality)
                                          ->set("compression", VIPS_FOREIGN_HEIF_COMPRESSION_AV1)
                                          ->set("bitdepth", deep ? 12 : 8));
        break;
    case Format::jxl:
        image.jxlsave_target(target, VImage::option()->set("Q", options.quality)->set("lossless", lossless));
        break;
    }
}

struct Losses {
    bool profile = false;
    Warnings metadata;
};

/// What a writer keeps depends on the libvips version and even on the profile, so try it on a few pixels and look.
Losses rehearse(Layout layout, const Origin& origin, const SaveOptions& options) {
    layout.pixels = layout.pixels.part(Rect{0, 0, 16, 16}.clamped(Rect::of(layout.pixels.size())));
    const VImage given = make_image(layout, origin, options.strip);
    constexpr std::array kinds{std::pair{VIPS_META_EXIF_NAME, "EXIF"}, std::pair{VIPS_META_XMP_NAME, "XMP"},
                               std::pair{VIPS_META_IPTC_NAME, "IPTC"}};
    if (layout.icc.empty() && std::ranges::none_of(kinds, [&](auto kind) { return has_field(given, kind.first); })) {
        return {};
    }
    const vips::VTarget target = vips::VTarget::new_to_memory();
    encode(given, options, target);
    const VipsArea* const bytes = VIPS_AREA(target.get_target()->blob);
    const std::string_view file(static_cast<const char*>(bytes->data), bytes->length);
    const VImage kept = VImage::new_from_buffer(file.data(), file.size(), "");
    Losses losses{.profile = !layout.icc.empty() && blob(kept, VIPS_META_ICC_NAME) != layout.icc};
    for (const auto& [field, name] : kinds) {
        // libvips can write XMP into AVIF that it does not find again.
        const bool verbatim = file.find(blob(given, field)) != std::string_view::npos;
        if (has_field(given, field) && !has_field(kept, field) && !verbatim) {
            losses.metadata.push_back(
                fmt::format("its {} metadata could not be written to {}", name, info(options.format).name));
        }
    }
    return losses;
}

Layout choose_layout(const Picture& picture, const Origin& origin, Format format, Warnings& warnings) {
    Layout layout{.pixels = picture.pixels, .depth = stored_depth(format, picture.pixels.depth())};
    layout.pixels.set_opaque(is_opaque(picture.pixels));
    layout.alpha = info(format).alpha && (origin.alpha || !layout.pixels.opaque());
    if (!layout.alpha && !layout.pixels.opaque()) {
        warnings.push_back(
            fmt::format("{} has no transparency, so the picture was laid over white", info(format).name));
    }
    // Readers take floats without a profile for linear light.
    layout.linear = layout.depth == Depth::f32 && (origin.linear || !picture.profile.embedded());
    const bool same_greys = Profile::from_grey(origin.grey_icc) == picture.profile;
    const bool has_grey_mode = format != Format::webp && format != Format::avif;
    layout.grey =
        origin.grey && has_grey_mode && (same_greys || picture.profile.is_like_srgb()) && is_grey(picture.pixels);
    if (layout.grey) {
        layout.icc = same_greys ? origin.grey_icc : "";
    } else {
        layout.icc = (layout.linear ? picture.profile.with_linear_curve(true) : picture.profile).icc();
    }
    return layout;
}

} // namespace

Warnings encode_photo(const Picture& picture, const Origin& origin, const SaveOptions& options,
                      const platform::File& file, const std::filesystem::path& name) {
    check_fits(options.format, picture.pixels.size(), name);
    const VipsWork work;
    Warnings warnings;
    Layout layout = choose_layout(picture, origin, options.format, warnings);
    try {
        const Losses losses = rehearse(layout, origin, options);
        warnings.insert(warnings.end(), losses.metadata.begin(), losses.metadata.end());
        if (losses.profile) {
            layout.icc.clear();
            layout.linear = layout.depth == Depth::f32;
            if (!picture.profile.is_like_srgb()) {
                layout.pixels = convert_pixels(layout.pixels, picture.profile, Profile());
                warnings.push_back(fmt::format("its colour profile could not be written to {}, so the colours were "
                                               "converted to sRGB",
                                               info(options.format).name));
            }
        }
        layout.stop = options.stop;
        layout.on_progress = options.on_progress;
        encode(make_image(layout, origin, options.strip), options, vips::VTarget::new_to_descriptor(file.descriptor()));
        if (options.format == Format::png) {
            remove_repeated_png_exif(file);
        }
    } catch (const vips::VError&) {
        const std::string cause = take_vips_error();
        throw_if_stopped(options.stop);
        throw FileError(name, "cannot be written: " + cause);
    }
    throw_if_stopped(options.stop);
    return warnings;
}

Warnings save_photo(const Picture& picture, const Origin& origin, const SaveOptions& options, PendingFile& file) {
    Warnings warnings = encode_photo(picture, origin, options, file.draft(), file.destination());
    file.publish();
    return warnings;
}

} // namespace lorikeet::io
