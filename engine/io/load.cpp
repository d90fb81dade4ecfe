#include "engine/core/parallel.hpp"
#include "engine/core/simd.hpp"
#include "engine/core/srgb.hpp"
#include "engine/io/loaders.hpp"
#include "engine/io/raw.hpp"
#include "engine/io/upload.hpp"

#include <fmt/format.h>

#include <bit>
#include <cstring>

namespace lorikeet::io {
namespace fs = std::filesystem;
using vips::VImage;
namespace {

int int_field(const VImage& image, const char* field, int otherwise) {
    return image.get_typeof(field) != 0 ? image.get_int(field) : otherwise;
}

/// Grey or RGB, with or without alpha, in 8 or 16 bits or float.
VImage normalise(VImage image) {
    if (image.coding() == VIPS_CODING_RAD) {
        return image.rad2float();
    }
    const VipsInterpretation space = image.interpretation();
    if (space == VIPS_INTERPRETATION_CMYK) {
        // The fallback profile serves when there is no embedded one.
        image = image.icc_transform("srgb", VImage::option()
                                                ->set("embedded", true)
                                                ->set("input_profile", "cmyk")
                                                ->set("black_point_compensation", true)
                                                ->set("depth", image.format() == VIPS_FORMAT_USHORT ? 16 : 8));
    } else if (space == VIPS_INTERPRETATION_LAB || space == VIPS_INTERPRETATION_LABS ||
               space == VIPS_INTERPRETATION_LABQ || space == VIPS_INTERPRETATION_XYZ) {
        image =
            image.colourspace(space == VIPS_INTERPRETATION_LABS ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB)
                .copy();
        image.remove(VIPS_META_ICC_NAME);
    }
    if (image.bands() > 4) {
        image = image.extract_band(0, VImage::option()->set("n", 4));
    }
    const VipsBandFormat format = image.format();
    if (format == VIPS_FORMAT_DOUBLE) {
        return image.cast(VIPS_FORMAT_FLOAT);
    }
    if (format != VIPS_FORMAT_UCHAR && format != VIPS_FORMAT_USHORT && format != VIPS_FORMAT_FLOAT) {
        throw Error("its samples are signed or 32-bit integers, which cannot be read");
    }
    return image;
}

template <class Sample, int Bands>
void expand_row(const Sample* from, Sample* to, int width) {
    if constexpr (Bands == 3 && sizeof(Sample) == 1) {
        // Nearly every photo. A word for each pixel is quicker than the shuffles that a compiler finds for threes.
        constexpr auto opaque = std::bit_cast<std::uint32_t>(std::array<Sample, 4>{0, 0, 0, 255});
        for (; width > 1; --width, from += 3, to += 4) {
            std::uint32_t word = 0;
            std::memcpy(&word, from, 4);
            word |= opaque;
            std::memcpy(to, &word, 4);
        }
    }
    vectorised([=] {
        constexpr int step = Bands >= 3 ? 1 : 0;
        LORIKEET_INDEPENDENT
        for (int x = 0; x < width; ++x) {
            to[4 * x] = from[Bands * x];
            to[4 * x + 1] = from[Bands * x + step];
            to[4 * x + 2] = from[Bands * x + 2 * step];
            to[4 * x + 3] = Bands % 2 == 0 ? from[Bands * x + Bands - 1] : full_scale<Sample>;
        }
    });
}

/// Puts a strip of stored rows where EXIF orientation 2 to 8 says that it belongs.
template <class Pixel>
void place_turned(const Image& strip, int top, int orientation, const Image& upright) {
    const bool transposed = orientation >= 5;
    const bool mirror_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7;
    const bool mirror_y = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8;
    for (int x = 0; x < strip.width(); ++x) {
        for (int y = 0; y < strip.height(); ++y) {
            const int column = transposed ? top + y : x;
            const int row = transposed ? x : top + y;
            upright.row<Pixel>(mirror_y ? upright.height() - 1 - row
                                        : row)[mirror_x ? upright.width() - 1 - column : column] =
                strip.row<Pixel>(y)[x];
        }
    }
}

/// Pulls strips on this thread, straight into the result.
template <class Sample>
void decode(const VImage& image, int orientation, const Image& upright, const std::stop_token& stop) {
    constexpr int strip_rows = 16;
    constexpr std::array expanders{expand_row<Sample, 1>, expand_row<Sample, 2>, expand_row<Sample, 3>,
                                   expand_row<Sample, 4>};
    const auto expand = expanders.at(static_cast<std::size_t>(image.bands() - 1));
    const std::unique_ptr<VipsRegion, decltype(&g_object_unref)> region(vips_region_new(image.get_image()),
                                                                        g_object_unref);
    const Image scratch = orientation == 1 ? Image() : Image({image.width(), strip_rows}, upright.depth());
    for (int top = 0; top < image.height(); top += strip_rows) {
        throw_if_stopped(stop);
        const VipsRect rows{0, top, image.width(), std::min(strip_rows, image.height() - top)};
        if (!region || vips_region_prepare(region.get(), &rows) != 0) {
            throw vips::VError();
        }
        const Image strip = orientation == 1 ? upright.part({0, top, rows.width, rows.height})
                                             : scratch.part({0, 0, rows.width, rows.height});
        for (int y = 0; y < rows.height; ++y) {
            expand(reinterpret_cast<const Sample*>(VIPS_REGION_ADDR(region.get(), 0, top + y)), strip.row<Sample>(y),
                   rows.width);
        }
        if (orientation != 1) {
            place_turned<std::array<Sample, 4>>(strip, top, orientation, upright);
        }
    }
}

/// `full_alpha` is what the loader gives for opaque.
template <class Sample>
void make_alpha_straight(const Image& image, float full_alpha) {
    parallel_rows(image.size(), [&](int y) {
        for (auto* pixel = image.row<Sample>(y); pixel != image.row<Sample>(y) + 4 * image.width(); pixel += 4) {
            const float alpha = to_unit(pixel[3]) / full_alpha;
            for (int c = 0; c < 3 && alpha > 0 && alpha < 1; ++c) {
                pixel[c] = from_unit<Sample>(to_unit(pixel[c]) / alpha);
            }
        }
    });
}

/// Encodes linear light, and makes every value finite: one NaN would spread through any blur.
void condition_floats(const Image& image, bool linear, float alpha_scale) {
    constexpr float largest_half = 65504;
    parallel_rows(image.size(), [&](int y) {
        auto* const row = image.row<float>(y);
        for (int i = 0; i < 4 * image.width(); ++i) {
            const float value = std::isnan(row[i]) ? 0 : std::clamp(row[i], -largest_half, largest_half);
            if (i % 4 == 3) {
                row[i] = std::clamp(value / alpha_scale, 0.0F, 1.0F);
            } else {
                row[i] = linear ? float(linear_to_srgb(value)) : value;
            }
        }
    });
}

void read_profile(const VImage& image, const Overlooked& overlooked, Photo& photo) {
    const std::string icc = blob(image, VIPS_META_ICC_NAME);
    if (icc.empty()) {
        photo.picture.profile = overlooked.profile.value_or(Profile());
        if (overlooked.unknown_colors) {
            photo.warnings.emplace_back(
                "it is tagged with a gamma or a colour space that is not supported, so sRGB was assumed");
        }
        return;
    }
    if (const auto rgb = Profile::from_rgb(icc)) {
        photo.picture.profile = *rgb;
    } else if (const auto grey = Profile::from_grey(icc); grey && photo.origin.grey) {
        photo.picture.profile = *grey;
        photo.origin.grey_icc = icc;
    } else {
        photo.warnings.emplace_back("its colour profile is damaged or does not suit its pixels, so sRGB was assumed");
    }
}

/// Unpacking the block would reset the resolution, and a TIFF's orientation, to what it says or leaves out.
void adopt_exif(VImage& image, const std::string& exif) {
    const VImage before = image;
    image = before.copy();
    set_blob(image, VIPS_META_EXIF_NAME, exif);
    image = image.copy(VImage::option()->set("xres", before.xres())->set("yres", before.yres()));
    if (before.get_typeof(VIPS_META_ORIENTATION) != 0) {
        image.set(VIPS_META_ORIENTATION, before.get_int(VIPS_META_ORIENTATION));
    }
}

void warn_of_unread_parts(const VImage& stored, const Overlooked& overlooked, Warnings& warnings) {
    if (overlooked.animated || int_field(stored, VIPS_META_N_PAGES, 1) > 1) {
        warnings.emplace_back("only the first of its frames or pages was read");
    }
    if (blob(stored, VIPS_META_XMP_NAME).find("HasExtendedXMP") != std::string::npos) {
        warnings.emplace_back("the part of its XMP metadata beyond 64 KB was not read");
    }
}

int orientation_of(const VImage& stored) {
    const int tagged = int_field(stored, VIPS_META_ORIENTATION, 1);
    return tagged >= 1 && tagged <= 8 ? tagged : 1;
}

Size upright_size(const VImage& stored) {
    return orientation_of(stored) >= 5 ? Size{stored.height(), stored.width()} : Size{stored.width(), stored.height()};
}

Depth depth_of(const VImage& normalised) {
    const Depth integer_depth = normalised.format() == VIPS_FORMAT_UCHAR ? Depth::u8 : Depth::u16;
    return normalised.format() == VIPS_FORMAT_FLOAT ? Depth::f32 : integer_depth;
}

/// `image` is `stored`, normalised.
Photo read_photo(const Loader& loader, const VImage& stored, const VImage& image, const Overlooked& overlooked,
                 Allocator& allocator, const std::stop_token& stop) {
    Photo photo;
    photo.origin = {.grey = image.bands() < 3,
                    .alpha = image.bands() % 2 == 0,
                    .metadata = std::make_shared<const Metadata>(stored)};
    read_profile(image, overlooked, photo);
    warn_of_unread_parts(stored, overlooked, photo.warnings);

    Image& pixels = photo.picture.pixels;
    pixels = Image(upright_size(stored), depth_of(image), allocator);
    const float full_alpha = loader.format == "EXR" ? 255 : 1;
    with_sample_type(pixels.depth(), [&]<class Sample>(Sample) {
        decode<Sample>(image, orientation_of(stored), pixels, stop);
        if (overlooked.premultiplied) {
            make_alpha_straight<Sample>(pixels, full_alpha);
        }
    });

    if (pixels.depth() == Depth::f32) {
        Profile& profile = photo.picture.profile;
        photo.origin.linear = !profile.embedded() || profile.is_linear();
        condition_floats(pixels, photo.origin.linear, full_alpha);
        if (photo.origin.linear) {
            profile = profile.with_linear_curve(false);
        }
    }
    pixels.set_opaque(!photo.origin.alpha || is_opaque(pixels));
    if (loader.format == "EXR") {
        photo.origin.alpha = !pixels.opaque(); // libvips gives every EXR an alpha channel.
    }
    return photo;
}

/// Runs `action`, and says in a FileError which file failed.
template <class Action>
auto naming(const fs::path& file, std::string_view format, Action action) {
    const VipsWork work;
    try {
        return action();
    } catch (const vips::VError&) {
        const std::string detail = take_vips_error();
        throw FileError(file, fmt::format("this {} file is truncated, damaged or of a kind that cannot be read{}",
                                          format, detail.empty() ? "" : " (" + detail + ")"));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

std::string time_taken(const VImage& stored) {
    for (const char* const field : {"exif-ifd2-DateTimeOriginal", "exif-ifd2-DateTimeDigitized"}) {
        if (stored.get_typeof(field) != 0) {
            return std::string(stored.get_string(field)).substr(0, 19);
        }
    }
    return {};
}

UnreadPhoto open_with(const Loader& loader, const fs::path& file, const platform::File& input, int least_side) {
    if (!loader.is_available()) {
        throw Error(fmt::format("is {}, which this build of libvips cannot read", loader.format));
    }
    VImage stored = open_image(loader, file, input);
    check_size(stored.width(), stored.height());
    if (const int spare = std::min(stored.width(), stored.height()) / least_side;
        spare >= 2 && loader.format == "JPEG") {
        const platform::File again = open_input(file);
        stored = open_image(loader, file, again, std::min(8, int(std::bit_floor(unsigned(spare)))));
    }
    const Overlooked overlooked = loader.inspect != nullptr ? loader.inspect(input) : Overlooked();
    if (!overlooked.exif.empty() && blob(stored, VIPS_META_EXIF_NAME).empty()) {
        adopt_exif(stored, overlooked.exif);
    }
    const VImage image = normalise(stored);
    return {upright_size(stored), depth_of(image), time_taken(stored),
            [=, &loader](Allocator& allocator, const std::stop_token& stop) {
                return read_photo(loader, stored, image, overlooked, allocator, stop);
            }};
}

/// What `open` returns, with every failure, also while it is decoded, as a FileError.
UnreadPhoto named(const fs::path& file, std::string_view format, const std::function<UnreadPhoto()>& open) {
    UnreadPhoto photo = naming(file, format, [&] {
        UnreadPhoto opened = open();
        check_size(opened.size.width, opened.size.height);
        return opened;
    });
    photo.decode = [file, format, decode = std::move(photo.decode)](Allocator& allocator, const std::stop_token& stop) {
        return naming(file, format, [&] { return decode(allocator, stop); });
    };
    return photo;
}

} // namespace

bool looks_like_image(const fs::path& file) {
    const platform::File input = open_input(file);
    return find_loader(input) != nullptr || is_raw(file, input);
}

UnreadPhoto open_photo(const fs::path& file, int least_side) {
    const platform::File input = open_input(file);
    const bool from_camera = is_raw(file, input);
    const Loader* const loader = find_loader(input);
    if (loader == nullptr && !from_camera) {
        throw FileError(file, "is not an image in a format that can be read");
    }
    const std::string_view format = from_camera ? "RAW" : loader->format;
    return named(file, format,
                 [&] { return from_camera ? open_raw(file) : open_with(*loader, file, input, least_side); });
}

Upload open_upload(const platform::File& file, const fs::path& name) {
    start_vips();
    const bool from_camera = is_raw({}, file);
    const Loader* const loader = find_loader(file);
    if (loader == nullptr && !from_camera) {
        throw UnfitFormat(name, "is not an image in a format that can be read");
    }
    if (from_camera || !loader->is_fit_for_strangers()) {
        throw UnfitFormat(name, fmt::format("is {}, whose decoder is not fit for untrusted input",
                                            from_camera ? "RAW" : loader->format));
    }
    const auto own = std::ranges::find(formats(), loader->format, &FormatInfo::name);
    return {named(name, loader->format, [&] { return open_with(*loader, name, file, max_side); }),
            own != formats().end() ? own->format : Format::png};
}

Photo load_photo(const fs::path& file, Allocator& allocator) {
    return open_photo(file).decode(allocator, {});
}

} // namespace lorikeet::io
