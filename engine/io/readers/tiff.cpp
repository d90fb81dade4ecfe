#include "engine/io/metadata/tiff_tags.hpp"
#include "engine/io/readers/readers.hpp"
#include "engine/io/readers/tiff_samples.hpp"
#include "engine/io/readers/vips_decoder.hpp"

#include <algorithm>

namespace lorikeet::io {
using vips::VImage;

std::unique_ptr<Decoder> open_tiff(const Input& input) {
    constexpr double associated_alpha = 1;
    constexpr double unassociated_alpha = 2;
    constexpr std::uint64_t rgb = 2;
    tiff::Reader reader(input.reader());
    const tiff::Directory fields = reader.first_directory(
        std::array{tag::bits_per_sample, tag::photometric, tag::extra_samples, tag::xmp, tag::iptc, tag::photoshop});
    Header header;
    header.set_exif(Exif::from_file(reader));
    header.metadata.xmp = xmp::read(fields.bytes(tag::xmp), header.warnings);
    header.metadata.iptc.add(fields.bytes(tag::photoshop));
    std::string datasets(fields.bytes(tag::iptc));
    // Photoshop declares these bytes as 32-bit numbers, which the reader has then put in order.
    for (std::size_t at = 0;
         at < datasets.size() && reader.is_big_endian() && fields.at(tag::iptc).type == tiff::Type::u32; at += 4) {
        std::ranges::reverse(std::span(datasets).subspan(at, 4));
    }
    header.metadata.iptc.add(datasets);

    // Without this field, a fourth channel is alpha by custom.
    const std::vector<double> extras = fields.numbers(tag::extra_samples);
    const auto alpha = std::ranges::find_if(
        extras, [](double meaning) { return meaning == associated_alpha || meaning == unassociated_alpha; });
    const bool has_alpha = alpha != extras.end();
    const auto alpha_from_end = int(extras.end() - alpha);
    header.warn_of_spare_channels(extras.size() - (has_alpha ? 1 : 0));

    // libvips 8.14 refuses samples that are no whole bytes, and undoes associated alpha on the scale of 8 bits.
    const std::uint64_t bits = fields.integer(tag::bits_per_sample).value_or(1);
    const bool is_premultiplied = has_alpha && *alpha == associated_alpha;
    if (fields.integer(tag::photometric).value_or(0) <= rgb && bits <= 32 &&
        (is_premultiplied || (bits < 16 && !std::has_single_bit(bits)))) {
        header.premultiplied = is_premultiplied;
        return open_tiff_samples(input, std::move(header), alpha_from_end);
    }
    // Newer versions of libvips otherwise pass over a strip that cannot be decoded.
    const auto load = [=, whole = VipsDecoder::loader("tiffload_source", input, VIPS_FAIL_ON_ERROR),
                       count = int(extras.size())] {
        VImage image = whole();
        if (count == (has_alpha ? 1 : 0) || count >= image.bands()) {
            return image;
        }
        VImage kept = image.extract_band(0, VImage::option()->set("n", image.bands() - count));
        kept = has_alpha ? kept.bandjoin(image.extract_band(image.bands() - alpha_from_end)) : kept;
        return kept.copy(VImage::option()->set("interpretation", image.interpretation()));
    };
    return std::make_unique<VipsDecoder>(load, std::move(header));
}

} // namespace lorikeet::io
