#include "engine/io/readers/raw/container.hpp"

#include "engine/io/metadata/tiff_tags.hpp"

#include <algorithm>

namespace lorikeet::io {
namespace {

using namespace std::string_view_literals;

/// Of those that are no plain TIFF: Olympus, Panasonic, Fujifilm, Canon, Minolta and Phase One.
constexpr std::array<std::pair<std::size_t, std::string_view>, 10> signatures{{{0, "IIRO"},
                                                                               {0, "IIRS"},
                                                                               {0, "MMOR"},
                                                                               {0, "IIU\0"sv},
                                                                               {0, "FUJIFILM"},
                                                                               {4, "ftypcrx "},
                                                                               {6, "HEAPCCDR"},
                                                                               {0, "II*\0\x10\0\0\0CR"sv},
                                                                               {0, "\0MRM"sv},
                                                                               {0, "II*\0\x08\0\0\0IIII"sv}}};

constexpr std::uint64_t color_filter_array = 32'803;
constexpr std::uint64_t linear_raw = 34'892;
constexpr std::uint64_t reduced_copy = 1;

bool holds_sensor_data(const Input& input) {
    const tiff::Directory first =
        tiff::Reader(input.reader())
            .first_directory(std::array{tag::subfile_type, tag::photometric, tag::subdirectories, tag::dng_version});
    return first.contains(tag::dng_version) || first.integer(tag::photometric) == color_filter_array ||
           (first.integer(tag::subfile_type) == reduced_copy && first.contains(tag::subdirectories));
}

/// Each of its directories is a TIFF structure of its own, in a box near the start of the file.
Exif read_cr3_exif(const Input& input) {
    const std::string head = input.read(0, mebibyte);
    const auto box = [&](std::string_view type) {
        const std::size_t at = head.find(type, 4);
        return Exif::from_block(at == std::string::npos ? "" : slice(head, at + 4, big_endian(slice(head, at - 4, 4))));
    };
    return {.image = box("CMT1").image, .photo = box("CMT2").image, .gps = box("CMT4").image};
}

/// It is that of the JPEG preview, to which the header points.
Exif read_raf_exif(const Input& input) {
    constexpr std::uint64_t preview_offset = 84;
    const std::string preview = input.read(big_endian(input.read(preview_offset, 4)), 65'536);
    Exif exif = Exif::from_block(slice(preview, preview.find(exif_prefix)));
    exif.stored_size = 0;
    return exif;
}

tiff::Directory find_sensor_directory(tiff::Reader& reader) {
    constexpr std::array wanted{tag::subfile_type,      tag::photometric,    tag::compression,
                                tag::active_area,       tag::subdirectories, tag::default_crop_origin,
                                tag::default_crop_size, tag::opcode_list_2};
    tiff::Directory directory = reader.first_directory(wanted);
    std::vector<double> offsets = directory.numbers(tag::subdirectories);
    offsets.resize(std::min<std::size_t>(offsets.size(), 16));
    for (const double offset : offsets) {
        const std::optional<std::uint64_t> kind = directory.integer(tag::photometric);
        if (directory.integer(tag::subfile_type).value_or(0) == 0 &&
            (kind == color_filter_array || kind == linear_raw)) {
            break;
        }
        directory = reader.directory_at(offset > 0 && offset < 0x1p53 ? std::uint64_t(offset) : 0, wanted);
    }
    return directory;
}

/// Zero where the field has no such value.
double bounded(const tiff::Directory& directory, tiff::Tag id, std::size_t index, double most) {
    const std::vector<double> values = directory.numbers(id);
    return index < values.size() && std::abs(values[index]) <= most ? values[index] : 0;
}

} // namespace

bool is_raw(const Input& input) {
    const std::string head = input.read(0, 32);
    if (std::ranges::any_of(signatures, [&](const auto& at) { return slice(head, at.first).starts_with(at.second); })) {
        return true;
    }
    const bool is_tiff = head.starts_with("II*\0"sv) || head.starts_with("MM\0*"sv);
    // Some makers' files say nothing of what they are. By such a name, one is refused rather than read as its preview.
    return is_tiff && (holds_sensor_data(input) || has_raw_extension(input.path));
}

Exif read_raw_exif(const Input& input) {
    if (input.read(4, 8) == "ftypcrx ") {
        return read_cr3_exif(input);
    }
    if (input.read(0, 8) == "FUJIFILM") {
        return read_raf_exif(input);
    }
    tiff::Reader reader(input.reader());
    return Exif::from_file(reader);
}

DngFields read_dng_fields(const Input& input) {
    constexpr double most_stops = 10;
    constexpr std::uint64_t jpeg_xl = 52'546;
    tiff::Reader reader(input.reader());
    const tiff::Directory first =
        reader.first_directory(std::array{tag::dng_version, tag::baseline_exposure, tag::baseline_exposure_offset});
    if (!first.contains(tag::dng_version)) {
        return {};
    }
    const tiff::Directory sensor = find_sensor_directory(reader);
    const auto pixels = [&](tiff::Tag id, std::size_t index) {
        return round_to_int(bounded(sensor, id, index, max_side));
    };
    // The active area is top, left, bottom and right.
    const Rect crop{pixels(tag::active_area, 1) + pixels(tag::default_crop_origin, 0),
                    pixels(tag::active_area, 0) + pixels(tag::default_crop_origin, 1),
                    pixels(tag::default_crop_size, 0), pixels(tag::default_crop_size, 1)};
    return {bounded(first, tag::baseline_exposure, 0, most_stops) +
                bounded(first, tag::baseline_exposure_offset, 0, most_stops),
            crop.empty() ? std::nullopt : std::optional(crop), sensor.integer(tag::compression) == jpeg_xl,
            std::string(sensor.bytes(tag::opcode_list_2))};
}

} // namespace lorikeet::io
