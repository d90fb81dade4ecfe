#include "engine/core/stopwatch.hpp"
#include "engine/core/text/text.hpp"
#include "engine/gpu/error.hpp"
#include "engine/io/conditioning.hpp"
#include "engine/io/glance.hpp"
#include "engine/io/jpeg/decode.hpp"
#include "engine/io/metadata/tiff_tags.hpp"
#include "engine/io/optics.hpp"
#include "engine/io/readers/readers.hpp"
#include "engine/io/upload.hpp"

#include <fmt/format.h>

namespace lorikeet::io {
namespace fs = std::filesystem;
namespace {

constexpr const char* not_an_image = "is not an image in a format that can be read";
constexpr int strip_rows = 16;

bool is_transposed(const Header& header) {
    return header.orientation >= 5;
}

Size upright_size(const Header& header) {
    return is_transposed(header) ? Size{header.size.height, header.size.width} : header.size;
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

void read_rows(Decoder& decoder, int top, const Image& rows, const std::stop_token& stop) {
    for (int y = 0; y < rows.height(); y += strip_rows) {
        throw_if_stopped(stop);
        decoder.read(top + y, rows.part({0, y, rows.width(), std::min(strip_rows, rows.height() - y)}));
    }
}

Image read_upright(Decoder& decoder, Allocator& allocator, const std::stop_token& stop) {
    const Header& header = decoder.header;
    const auto [width, height] = header.size;
    Image upright(upright_size(header), header.depth, allocator);
    if (header.orientation == 1) {
        read_rows(decoder, 0, upright, stop);
        return upright;
    }
    const Image scratch({width, strip_rows}, header.depth);
    for (int top = 0; top < height; top += strip_rows) {
        const Image strip = scratch.part({0, 0, width, std::min(strip_rows, height - top)});
        read_rows(decoder, top, strip, stop);
        with_sample_type(header.depth, [&]<class Sample>(Sample) {
            place_turned<std::array<Sample, 4>>(strip, top, header.orientation, upright);
        });
    }
    return upright;
}

void start(Decoder& decoder, const std::stop_token& stop) {
    decoder.start(stop);
    check_size(decoder.header.size.width, decoder.header.size.height);
}

std::shared_ptr<const Optics> optics_of(const Exif& exif) {
    const auto number = [&](tiff::Tag id) {
        const std::vector<double> values = exif.photo.numbers(id);
        return !values.empty() && values.front() > 0 && values.front() < 1e5 ? values.front() : 0;
    };
    const auto text = [](const tiff::Directory& directory, tiff::Tag id) {
        return as_utf8(std::string(trimmed(directory.text(id).substr(0, 200))));
    };
    return std::make_shared<const Optics>(Optics{text(exif.image, tag::make), text(exif.image, tag::model),
                                                 text(exif.photo, tag::lens_model), number(tag::focal_length),
                                                 number(tag::f_number)});
}

Photo photo_of(Image pixels, Header& header, const fs::path& path) {
    Photo photo = condition(std::move(pixels), header);
    photo.picture.sensor = header.sensor;
    photo.picture.optics = optics_of(header.metadata.exif);
    if (!path.empty()) {
        header.metadata.add_sidecar_of(path, photo.warnings);
    }
    header.metadata.drop_what_editing_breaks(photo.warnings);
    photo.origin.metadata = std::make_shared<const Metadata>(std::move(header.metadata));
    photo.origin.resolution =
        header.resolution && is_transposed(header) ? header.resolution->turned() : header.resolution;
    return photo;
}

/// Runs `action`, and says in a FileError which file failed.
template <class Action>
auto naming(const fs::path& name, std::string_view format, Action action) {
    try {
        return action();
    } catch (const Damaged& damage) {
        const std::string detail = damage.what();
        throw FileError(name, fmt::format("this {} file is truncated, damaged or of a kind that cannot be read{}",
                                          format, detail.empty() ? "" : " (" + detail + ")"));
    } catch (const Cancelled&) {
        throw;
    } catch (const gpu::DeviceError&) {
        throw;
    } catch (const Error& error) {
        throw FileError(name, error.what());
    } catch (const std::system_error& error) {
        throw FileError(name, "cannot be read: " + error.code().message());
    }
}

/// A decoder, and what messages call its file.
struct OpenFile {
    std::shared_ptr<Decoder> decoder;
    /// Empty for an upload.
    fs::path path;
    fs::path name;
    std::string_view format;

    [[nodiscard]] Photo decode(Allocator& allocator, const std::stop_token& stop) const {
        return naming(name, format, [&] {
            start(*decoder, stop);
            return photo_of(read_upright(*decoder, allocator, stop), decoder->header, path);
        });
    }

    [[nodiscard]] StreamedPhoto stream(const std::shared_ptr<Allocator>& allocator, const std::stop_token& stop) const {
        return naming(name, format, [&]() -> StreamedPhoto {
            const Stopwatch watch;
            start(*decoder, stop);
            Header& header = decoder->header;
            const bool streams = header.orientation == 1 && !header.sensor && needs_no_conditioning(header);
            const Photo photo = photo_of(
                streams ? Image({1, 1}, header.depth) : read_upright(*decoder, *allocator, stop), header, path);
            if (!streams) {
                return StreamedPhoto::of(photo, watch.milliseconds());
            }
            header.warnings = photo.warnings;
            const auto decoding_ms = std::make_shared<double>(watch.milliseconds());
            const RowStream rows{header.size, header.depth, true, strip_rows,
                                 [file = *this, stop, decoding_ms](int top, const Image& strip) {
                                     const Stopwatch reading;
                                     naming(file.name, file.format,
                                            [&] { read_rows(*file.decoder, top, strip, stop); });
                                     *decoding_ms += reading.milliseconds();
                                 }};
            return {
                {std::make_shared<RowWindow>(rows, allocator), photo.picture.profile, nullptr, photo.picture.optics},
                photo.origin,
                [decoder = decoder] { return decoder->header.warnings; },
                decoding_ms};
        });
    }

    [[nodiscard]] std::optional<Photo> decode_on(gpu::SharedDevice& device) const {
        return naming(name, format, [&]() -> std::optional<Photo> {
            Header header = decoder->header; // The CPU may still need it.
            const std::optional<Image> pixels = jpeg::decode(*decoder->baseline, header.orientation, device);
            return pixels ? std::optional(photo_of(*pixels, header, path)) : std::nullopt;
        });
    }

    [[nodiscard]] std::optional<GpuDecoding> on_gpu() const {
        if (!decoder->baseline || !needs_no_conditioning(decoder->header)) {
            return std::nullopt;
        }
        return GpuDecoding{[file = decoder->baseline](const gpu::SharedDevice& device) {
                               return jpeg::decoding_memory(*file, device);
                           },
                           std::bind_front(&OpenFile::decode_on, *this)};
    }
};

UnreadPhoto open_with(const Reader& reader, const Input& input, const fs::path& name) {
    return naming(name, reader.format, [&]() -> UnreadPhoto {
        if (!reader.is_available()) {
            throw Error(fmt::format("is {}, for which this installation has no decoder", reader.format));
        }
        const std::shared_ptr<Decoder> decoder = reader.open(input);
        const Header& header = decoder->header;
        check_size(header.size.width, header.size.height);
        if (Rect::of(header.size).empty()) {
            throw Damaged("it has no pixels");
        }
        const OpenFile file{decoder, input.path, name, reader.format};
        return {upright_size(header),
                header.depth,
                header.metadata.exif.time_taken(),
                std::bind_front(&OpenFile::decode, file),
                std::bind_front(&OpenFile::stream, file),
                file.on_gpu(),
                reader.format == "RAW"};
    });
}

Input input_at(const fs::path& file, int least_side = max_side) {
    return {std::make_shared<const platform::File>(open_input(file)), file, least_side};
}

/// Null if the file cannot be read.
std::unique_ptr<Decoder> decoder_of(const fs::path& file) {
    try {
        const Input input = input_at(file);
        const Reader* const reader = find_reader(input);
        return reader != nullptr && reader->is_available() ? reader->open(input) : nullptr;
    } catch (const std::runtime_error&) {
        return nullptr;
    }
}

std::optional<Format> writable_format(const Reader& reader) {
    const auto own = std::ranges::find(formats(), reader.format, &FormatInfo::name);
    return own != formats().end() ? std::optional(own->format) : std::nullopt;
}

} // namespace

StreamedPhoto StreamedPhoto::of(const Photo& whole, double decoding_ms) {
    return {StreamedPicture::of(whole.picture), whole.origin, [all = whole.warnings] { return all; },
            std::make_shared<const double>(decoding_ms)};
}

Glance glance_at(const fs::path& file) {
    const std::unique_ptr<Decoder> decoder = decoder_of(file);
    Metadata metadata = decoder ? std::move(decoder->header.metadata) : Metadata();
    Warnings unheard;
    metadata.add_sidecar_of(file, unheard);
    return {metadata.marks(), metadata.exif.time_taken()};
}

std::optional<EmbeddedThumbnail> embedded_thumbnail(const fs::path& file) try {
    const std::unique_ptr<Decoder> whole = decoder_of(file);
    const std::string preview = whole ? whole->preview() : "";
    if (preview.empty() || Rect::of(whole->header.size).empty()) {
        return std::nullopt;
    }
    const Header& photo = whole->header;
    const auto bytes = std::make_shared<const platform::File>(platform::File::temporary());
    bytes->write(preview);
    constexpr int least_side = 240; // A RAW file's may be as large as the photo.
    const std::shared_ptr<Decoder> decoder = open_jpeg({.file = bytes, .least_side = least_side});
    if (constexpr std::int64_t most_pixels = 2'000'000; decoder->header.size.area() > most_pixels) {
        return std::nullopt;
    }
    decoder->header.orientation = photo.orientation;
    Picture picture = OpenFile{decoder}.decode(*heap(), {}).picture;
    const Size full = upright_size(photo);
    const Size padded = picture.pixels.size();
    const Size kept = full.scaled(std::min(double(padded.width) / full.width, double(padded.height) / full.height));
    picture.pixels = picture.pixels.part(
        {(padded.width - kept.width) / 2, (padded.height - kept.height) / 2, kept.width, kept.height});
    return EmbeddedThumbnail{picture, full};
} catch (const std::runtime_error&) {
    return std::nullopt;
}

bool looks_like_image(const fs::path& file) {
    return find_reader(input_at(file)) != nullptr;
}

bool seems_an_image(const fs::path& file) {
    try {
        return has_image_extension(file) || looks_like_image(file);
    } catch (const FileError&) {
        return false;
    }
}

std::optional<Format> format_by_content(const fs::path& file) {
    const Reader* const reader = find_reader(input_at(file));
    return reader != nullptr ? writable_format(*reader) : std::nullopt;
}

UnreadPhoto open_photo(const fs::path& file, int least_side, RawReading raw) {
    Input input = input_at(file, least_side);
    input.wants_sensor = raw == RawReading::sensor;
    const Reader* const reader = find_reader(input);
    if (reader == nullptr) {
        throw FileError(file, not_an_image);
    }
    return open_with(*reader, input, file);
}

Upload open_upload(const platform::File& file, const fs::path& name) {
    const Input input{{&file, [](const platform::File* /*borrowed*/) {}}};
    const Reader* const reader = find_reader(input);
    if (reader == nullptr) {
        throw UnfitFormat(name, not_an_image);
    }
    if (!reader->is_fit_for_strangers) {
        throw UnfitFormat(name, fmt::format("is {}, whose decoder is not fit for untrusted input", reader->format));
    }
    return {open_with(*reader, input, name), writable_format(*reader).value_or(Format::png)};
}

Photo load_photo(const fs::path& file, Allocator& allocator) {
    return open_photo(file).decode(allocator, {});
}

} // namespace lorikeet::io
