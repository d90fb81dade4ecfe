#include "engine/io/metadata/exif.hpp"

#include "engine/core/text/text.hpp"
#include "engine/io/metadata/tiff_tags.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace lorikeet::io {
using tiff::Directory;
using tiff::Field;
using tiff::Type;
namespace {

/// The fields of a TIFF file's own directory that are about the photo.
constexpr std::array descriptive{tag::document_name,
                                 tag::description,
                                 tag::make,
                                 tag::model,
                                 tag::orientation,
                                 tag::x_resolution,
                                 tag::y_resolution,
                                 tag::resolution_unit,
                                 tag::software,
                                 tag::date_time,
                                 tag::artist,
                                 tag::host_computer,
                                 tag::white_point,
                                 tag::primary_chromaticities,
                                 tag::rating,
                                 tag::rating_percent,
                                 tag::copyright,
                                 tag::exif_directory,
                                 tag::gps_directory,
                                 tag::windows_title,
                                 tag::windows_comment,
                                 tag::windows_author,
                                 tag::windows_keywords,
                                 tag::windows_subject};

/// Programs copy these from a TIFF into an EXIF block, where they are stale, or second copies that --strip-gps would
/// miss.
constexpr std::array structural{tag::image_width,
                                tag::image_length,
                                tag::bits_per_sample,
                                tag::compression,
                                tag::photometric,
                                tag::strip_offsets,
                                tag::samples_per_pixel,
                                tag::rows_per_strip,
                                tag::strip_byte_counts,
                                tag::subdirectories,
                                tag::planar_configuration,
                                tag::thumbnail_offset,
                                tag::thumbnail_length,
                                tag::xmp,
                                tag::iptc,
                                tag::photoshop,
                                tag::icc_profile};

constexpr std::uint64_t srgb_space = 1;
constexpr std::uint64_t uncalibrated_space = 0xFFFF;
/// What the Design rule for Camera File system calls a file in sRGB, and one in Adobe RGB.
constexpr std::string_view basic_file = "R98";
constexpr std::string_view option_file = "R03";

Exif read_directories(tiff::Reader& reader, std::span<const tiff::Tag> image_tags) {
    Exif exif{.image = reader.first_directory(image_tags), .is_big_endian = reader.is_big_endian()};
    exif.photo = reader.directory_at(exif.image.integer(tag::exif_directory));
    exif.gps = reader.directory_at(exif.image.integer(tag::gps_directory));
    exif.interoperability = reader.directory_at(exif.photo.integer(tag::interoperability_directory));
    for (Directory* const directory : {&exif.image, &exif.photo, &exif.gps, &exif.interoperability}) {
        std::erase_if(*directory, [](const auto& entry) {
            const tiff::Tag id = entry.first;
            return id == tag::exif_directory || id == tag::gps_directory || id == tag::interoperability_directory ||
                   entry.second.type >= Type::directory || std::ranges::count(structural, id) > 0;
        });
    }
    return exif;
}

tiff::Tree tree_of(const Exif& exif) {
    tiff::Tree tree{.fields = exif.image};
    if (!exif.photo.empty()) {
        tree.children.push_back({tag::exif_directory, exif.photo});
        if (!exif.interoperability.empty()) {
            tree.children.back().children.push_back({tag::interoperability_directory, exif.interoperability});
        }
    }
    if (!exif.gps.empty()) {
        tree.children.push_back({tag::gps_directory, exif.gps});
    }
    return tree;
}

std::string_view field_name(tiff::Tag id) {
    static const std::map<tiff::Tag, std::string_view> names{
        {tag::maker_note, "the maker note"}, {tag::user_comment, "the comment"}, {tag::description, "the description"}};
    return names.contains(id) ? names.at(id) : "its longest fields";
}

/// Removes the longest fields, until at least so many bytes are gone, and adds their names.
void shed(Exif& exif, std::size_t bytes, std::set<std::string>& names) {
    std::multimap<std::size_t, std::pair<Directory*, tiff::Tag>, std::greater<>> by_length;
    for (Directory* const directory : {&exif.image, &exif.photo, &exif.gps, &exif.interoperability}) {
        for (const auto& [id, field] : *directory) {
            // The maker note also costs the gap before it.
            by_length.emplace(field.bytes.size() + (id == tag::maker_note ? field.offset : 0),
                              std::pair(directory, id));
        }
    }
    for (auto next = by_length.begin(); next != by_length.end() && bytes > 0; ++next) {
        const auto [directory, id] = next->second;
        directory->erase(id);
        names.emplace(field_name(id));
        bytes -= std::min(bytes, next->first);
    }
}

} // namespace

Exif Exif::from_block(std::string_view block) {
    while (block.starts_with(exif_prefix)) {
        block.remove_prefix(exif_prefix.size());
    }
    tiff::Reader reader(block);
    Exif exif = read_directories(reader, {});
    exif.stored_size = block.size();
    constexpr tiff::Tag jpeg_offset = 0x0201;
    constexpr tiff::Tag jpeg_length = 0x0202;
    const tiff::Directory small = reader.second_directory();
    exif.thumbnail = slice(block, small.integer(jpeg_offset).value_or(0), small.integer(jpeg_length).value_or(0));
    return exif;
}

Exif Exif::after_offset(std::string_view box) {
    // Some writers leave the offset out.
    const std::string_view block = slice(box, 4 + big_endian(slice(box, 0, 4)));
    return from_block(block.empty() ? box : block);
}

Exif Exif::from_file(tiff::Reader& file) {
    Exif exif = read_directories(file, descriptive);
    exif.photo.erase(tag::maker_note);
    return exif;
}

int Exif::orientation() const {
    const std::uint64_t tagged = image.integer(tag::orientation).value_or(1);
    return tagged >= 1 && tagged <= 8 ? int(tagged) : 1;
}

std::string Exif::time_taken() const {
    const std::string_view original = photo.text(tag::date_time_original);
    return std::string((original.empty() ? photo.text(tag::date_time_digitized) : original).substr(0, 19));
}

std::optional<Resolution> Exif::resolution() const {
    const std::vector<double> x = image.numbers(tag::x_resolution);
    const std::vector<double> y = image.numbers(tag::y_resolution);
    const auto unit = std::clamp<std::uint64_t>(image.integer(tag::resolution_unit).value_or(2), 1, 3);
    return x.empty() ? std::nullopt : Resolution::of(x[0], y.empty() ? x[0] : y[0], Resolution::Unit(unit - 1));
}

std::optional<ColorTag> Exif::color() const {
    constexpr std::uint64_t unofficial_adobe_space = 2;
    const std::optional<std::uint64_t> space = photo.integer(tag::color_space);
    if (space == srgb_space) {
        return std::nullopt;
    }
    if (space == unofficial_adobe_space || interoperability.text(tag::interoperability_index) == option_file) {
        return ColorTag::adobe_rgb();
    }
    ColorTag color;
    const std::vector<double> white = image.numbers(tag::white_point);
    if (const std::vector<double> primaries = image.numbers(tag::primary_chromaticities); primaries.size() == 6) {
        std::ranges::copy(primaries, color.chromaticities.begin());
        std::ranges::copy(std::span(white).first(white.size() == 2 ? 2 : 0), color.chromaticities.begin() + 6);
    }
    if (const std::vector<double> gamma = photo.numbers(tag::gamma); !gamma.empty()) {
        color.set_gamma(gamma[0]);
    }
    return color.is_like_srgb() ? std::nullopt : std::optional(color);
}

void Exif::describe(Size size, const Profile& profile, const std::optional<Resolution>& resolution) {
    const auto replace = [](Directory& directory, tiff::Tag id, const Field& field) {
        if (directory.contains(id)) {
            directory[id] = field;
        }
    };
    replace(image, tag::orientation, Field::integers(Type::u16, {1}));
    replace(photo, tag::pixel_x_dimension, Field::integers(Type::u32, {std::uint64_t(size.width)}));
    replace(photo, tag::pixel_y_dimension, Field::integers(Type::u32, {std::uint64_t(size.height)}));
    for (const tiff::Tag id : {tag::x_resolution, tag::y_resolution, tag::resolution_unit}) {
        image.erase(id);
    }
    if (resolution) {
        set_resolution(image, resolution);
    }
    if (const std::optional<ColorTag> named = color(); named && Profile::from_tag(*named) == profile) {
        return;
    }
    // Some programs believe these rather than the profile.
    for (const tiff::Tag id : {tag::white_point, tag::primary_chromaticities, tag::transfer_function}) {
        image.erase(id);
    }
    photo.erase(tag::gamma);
    const bool is_srgb = profile.is_like_srgb();
    replace(photo, tag::color_space, Field::integers(Type::u16, {is_srgb ? srgb_space : uncalibrated_space}));
    if (is_srgb) {
        replace(interoperability, tag::interoperability_index, Field::text(basic_file));
    } else {
        interoperability.clear();
    }
}

std::string Exif::block() const {
    if (empty()) {
        return {};
    }
    const tiff::Style style{.is_big_endian = is_big_endian, .pinned = tag::maker_note};
    const auto [bytes, first] = tiff::lay_out(tree_of(*this), tiff::file_header(0, style).size(), style);
    return tiff::file_header(first, style) + bytes;
}

std::string Exif::block_within(std::size_t limit, std::string_view format, Warnings& warnings) const {
    Exif rest = *this;
    std::set<std::string> lost;
    std::string bytes = block();
    for (; bytes.size() > limit; bytes = rest.block()) {
        shed(rest, bytes.size() - limit, lost);
    }
    if (lost.empty() && stored_size > limit) {
        lost.emplace("the data that belongs to no field");
    }
    if (!lost.empty()) {
        warnings.push_back(
            fmt::format("its EXIF metadata did not fit the {} KB that {} holds, so this was left out: {}",
                        divide_up<std::size_t>(limit, 1024), format, join({lost.begin(), lost.end()}, ", ")));
    }
    return bytes;
}

tiff::Tree Exif::tiff_fields(Warnings& warnings) const {
    Exif rest = *this;
    std::erase_if(rest.image, [](const auto& entry) { return std::ranges::count(descriptive, entry.first) == 0; });
    if (rest.photo.erase(tag::maker_note) > 0) {
        warnings.emplace_back("the camera maker's own notes could not be written to TIFF");
    }
    // A comment in UTF-16 has the byte order of its file.
    if (constexpr std::string_view unicode{"UNICODE\0", 8};
        is_big_endian && rest.photo.bytes(tag::user_comment).starts_with(unicode)) {
        std::string& comment = rest.photo[tag::user_comment].bytes;
        for (std::size_t i = unicode.size(); i + 1 < comment.size(); i += 2) {
            std::swap(comment[i], comment[i + 1]);
        }
    }
    return tree_of(rest);
}

void set_resolution(Directory& image, const std::optional<Resolution>& resolution) {
    const Resolution written = resolution.value_or(Resolution());
    image[tag::x_resolution] = Field::rational(written.x);
    image[tag::y_resolution] = Field::rational(written.y);
    image[tag::resolution_unit] = Field::integers(Type::u16, {std::uint64_t(written.unit) + 1});
}

} // namespace lorikeet::io
