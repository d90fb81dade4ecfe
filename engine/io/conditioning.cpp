#include "engine/io/conditioning.hpp"

#include "engine/core/image/srgb.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/io/hdr.hpp"

#include <fmt/format.h>

namespace lorikeet::io {
namespace {

/// `change` takes a color channel's value and the pixel's alpha, and returns the new value.
void change_colors(const Image& image, const auto& change) {
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        parallel_rows(image.size(), [&](int y) {
            for (auto* pixel = image.row<Sample>(y); pixel != image.row<Sample>(y) + 4 * image.width(); pixel += 4) {
                for (int c = 0; c < 3; ++c) {
                    pixel[c] = from_unit<Sample>(change(to_unit(pixel[c]), to_unit(pixel[3])));
                }
            }
        });
    });
}

/// Encodes linear light, and makes every value finite: one NaN would spread through any blur.
void condition_floats(const Image& image, bool linear) {
    parallel_rows(image.size(), [&](int y) {
        auto* const row = image.row<float>(y);
        for (int i = 0; i < 4 * image.width(); ++i) {
            const float value =
                std::isnan(row[i]) ? 0 : std::clamp(row[i], -largest_float_sample, largest_float_sample);
            if (i % 4 == 3) {
                row[i] = std::clamp(value, 0.0F, 1.0F);
            } else {
                row[i] = linear ? float(linear_to_srgb(value)) : value;
            }
        }
    });
}

/// Nothing where the profile says all, or nothing is said.
std::optional<ColorTag> tag_of(const Header& header) {
    if (!header.icc.empty()) {
        const std::optional<ColorTag> within = cicp_of(header.icc);
        return within && within->is_hdr() ? within : std::nullopt;
    }
    std::optional<ColorTag> tag = header.color ? header.color : header.metadata.exif.color();
    if (tag && !header.color && header.depth == Depth::f32) {
        tag->set_gamma(1);
    }
    return tag;
}

void set_profile(Photo& photo, const std::string& icc) {
    if (const auto rgb = Profile::from_rgb(icc)) {
        photo.picture.profile = *rgb;
    } else if (const auto grey = Profile::from_grey(icc); grey && photo.origin.grey) {
        photo.picture.profile = *grey;
        photo.origin.grey_icc = icc;
    } else {
        photo.warnings.emplace_back("its colour profile is damaged or does not suit its pixels, so sRGB was assumed");
    }
}

void set_profile(Photo& photo, const ColorTag& tag) {
    const std::optional<Profile> profile = Profile::from_tag(tag);
    if (!profile) {
        photo.warnings.emplace_back("its primaries or its gamma make no sense, so sRGB was assumed");
    } else if (!photo.origin.grey) {
        photo.picture.profile = *profile;
    } else if (!ColorTag{.curve = tag.curve, .gamma = tag.gamma}.is_like_srgb()) {
        set_profile(photo, grey_icc_of(tag));
    }
}

} // namespace

bool needs_no_conditioning(const Header& header) {
    const std::optional<ColorTag> tag = tag_of(header);
    return !header.alpha && !header.video_range && header.depth != Depth::f32 && !(tag && tag->is_hdr());
}

Photo condition(Image pixels, const Header& header) {
    Photo photo{.origin = {.grey = header.grey}, .warnings = header.warnings};
    if (header.video_range) {
        const float level = pixels.depth() == Depth::u8 ? 1.0F / 255 : 256.0F / 65535;
        change_colors(pixels, [=](float value, float /*alpha*/) { return (value / level - 16) / 219; });
    }
    if (header.premultiplied && header.alpha) {
        change_colors(pixels, [](float value, float alpha) { return alpha > 0 && alpha < 1 ? value / alpha : value; });
    }
    std::optional<ColorTag> tag = tag_of(header);
    const bool is_hdr = tag && tag->is_hdr();
    if (is_hdr) {
        photo.warnings.push_back(fmt::format("it is HDR ({}), and was mapped down to standard range",
                                             tag->curve == ColorTag::Curve::pq ? "PQ" : "HLG"));
        map_hdr_down(pixels, std::exchange(tag->curve, ColorTag::Curve::srgb));
    }
    if (tag) {
        set_profile(photo, *tag);
    } else if (!header.icc.empty()) {
        set_profile(photo, header.icc);
    }
    if (pixels.depth() == Depth::f32) {
        Profile& profile = photo.picture.profile;
        photo.origin.linear = !is_hdr && (!profile.embedded() || profile.is_linear());
        condition_floats(pixels, photo.origin.linear);
        if (photo.origin.linear) {
            profile = profile.with_linear_curve(false);
        }
    }
    pixels.set_opaque(!header.alpha || is_opaque(pixels));
    photo.origin.alpha = header.invents_alpha ? !pixels.opaque() : header.alpha;
    photo.picture.pixels = std::move(pixels);
    return photo;
}

} // namespace lorikeet::io
