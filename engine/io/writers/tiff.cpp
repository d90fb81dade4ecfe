// Written here because libtiff deflates on one thread, and has no way to copy EXIF fields that it does not know.

#include "engine/core/threads/parallel.hpp"
#include "engine/io/metadata/tiff_tags.hpp"
#include "engine/io/writers/output.hpp"

#include <libdeflate.h>

#include <cstring>

namespace lorikeet::io {
using tiff::Field;
using tiff::Type;
namespace {

/// Replaces each sample with its difference from the same channel of the pixel before.
template <class Sample>
void take_differences(const Sample* from, Sample* to, std::size_t count, std::size_t channels) {
    std::copy_n(from, channels, to);
    for (std::size_t i = channels; i < count; ++i) {
        to[i] = Sample(from[i] - from[i - channels]);
    }
}

/// `row` is overwritten.
void predict(const Output& output, std::span<std::uint8_t> row, std::uint8_t* to) {
    const auto channels = std::size_t(output.channels());
    if (output.depth == Depth::u16) {
        take_differences(reinterpret_cast<const std::uint16_t*>(row.data()), reinterpret_cast<std::uint16_t*>(to),
                         row.size() / 2, channels);
        return;
    }
    if (output.depth == Depth::f32) {
        // The predictor for floats first puts all the highest bytes together, then the next, and so on.
        const std::size_t count = row.size() / 4;
        for (std::size_t i = 0; i < row.size(); ++i) {
            to[(3 - i % 4) * count + i / 4] = row[i];
        }
        std::memcpy(row.data(), to, row.size());
    }
    take_differences(row.data(), to, row.size(), channels);
}

std::string compress_strip(const Output& output, int top, int rows) {
    std::vector<std::uint8_t> row(output.row_bytes());
    std::vector<std::uint8_t> strip(row.size() * rows);
    for (int y = 0; y < rows; ++y) {
        output.pack_row(top + y, row.data());
        predict(output, row, &strip[row.size() * y]);
    }
    // On photos, higher levels take several times as long to save a few hundredths.
    const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
        libdeflate_alloc_compressor(1), libdeflate_free_compressor);
    if (!compressor) {
        throw std::bad_alloc();
    }
    std::string packed(libdeflate_zlib_compress_bound(compressor.get(), strip.size()), '\0');
    packed.resize(libdeflate_zlib_compress(compressor.get(), strip.data(), strip.size(), packed.data(), packed.size()));
    return packed;
}

void describe_pixels(const Output& output, int strip_rows, tiff::Directory& fields) {
    constexpr std::uint64_t adobe_deflate = 8;
    constexpr std::uint64_t unassociated_alpha = 2;
    const bool is_float = output.depth == Depth::f32;
    const auto set = [&](tiff::Tag id, Type type, std::uint64_t value, int count = 1) {
        fields[id] = Field::integers(type, std::vector(std::size_t(count), value));
    };
    set(tag::image_width, Type::u32, output.size().width);
    set(tag::image_length, Type::u32, output.size().height);
    set(tag::bits_per_sample, Type::u16, 2 * bytes_per_pixel(output.depth), output.channels());
    set(tag::compression, Type::u16, adobe_deflate);
    set(tag::photometric, Type::u16, output.grey ? 1 : 2);
    set(tag::samples_per_pixel, Type::u16, output.channels());
    set(tag::rows_per_strip, Type::u32, strip_rows);
    set(tag::planar_configuration, Type::u16, 1);
    set(tag::predictor, Type::u16, is_float ? 3 : 2);
    set(tag::sample_format, Type::u16, is_float ? 3 : 1, output.channels());
    if (output.alpha) {
        set(tag::extra_samples, Type::u16, unassociated_alpha);
    }
    set_resolution(fields, output.resolution);
}

tiff::Tree metadata_fields(Output& output) {
    Metadata& metadata = output.metadata;
    metadata.move_texts_to_xmp("TIFF", false, output.warnings);
    tiff::Tree tree = metadata.exif.tiff_fields(output.warnings);
    // By Photoshop's custom, IPTC is declared as 32-bit numbers.
    std::string datasets = metadata.iptc.datasets;
    datasets.resize(round_up<std::size_t>(datasets.size(), 4));
    tree.fields.insert({{tag::xmp, {Type::u8, metadata.xmp}},
                        {tag::iptc, {Type::u32, datasets}},
                        {tag::photoshop, {Type::u8, metadata.iptc.resources}},
                        {tag::icc_profile, {Type::undefined, output.icc}}});
    std::erase_if(tree.fields, [](const auto& entry) { return entry.second.bytes.empty(); });
    return tree;
}

} // namespace

void write_tiff(Output& output, const platform::File& file) {
    constexpr std::uint64_t classic_limit = std::uint64_t{3} << 30U;
    const int height = output.size().height;
    const int strip_rows = int(std::clamp<std::size_t>(mebibyte / 2 / output.row_bytes(), 1, height));
    const tiff::Style style{.is_big_tiff = output.row_bytes() * height > classic_limit};
    std::vector<std::uint64_t> offsets;
    std::vector<std::uint64_t> sizes;
    std::uint64_t end = 0;
    const auto append = [&](const std::string& bytes) {
        file.write(bytes);
        return std::exchange(end, end + bytes.size());
    };
    append(tiff::file_header(0, style));
    for (int top = 0; top < height;) {
        std::vector<std::string> strips(std::size_t(std::min(8 * thread_count(), divide_up(height - top, strip_rows))));
        output.reach_rows(top, int(strips.size()) * strip_rows);
        parallel_for(int(strips.size()), [&](int i) {
            const int first = top + i * strip_rows;
            strips[i] = compress_strip(output, first, std::min(strip_rows, height - first));
        });
        for (const std::string& strip : strips) {
            offsets.push_back(append(strip));
            sizes.push_back(strip.size());
            top += strip_rows;
        }
    }
    tiff::Tree tree = metadata_fields(output);
    describe_pixels(output, strip_rows, tree.fields);
    tree.fields[tag::strip_offsets] = Field::integers(style.is_big_tiff ? Type::u64 : Type::u32, offsets);
    tree.fields[tag::strip_byte_counts] = Field::integers(style.is_big_tiff ? Type::u64 : Type::u32, sizes);
    const auto [directory, place] = tiff::lay_out(tree, end, style);
    append(directory);
    file.seek(0);
    file.write(tiff::file_header(place, style));
}

} // namespace lorikeet::io
