#include "engine/core/system/fork_guard.hpp"
#include "engine/io/readers/readers.hpp"
#include "engine/io/readers/vips_decoder.hpp"

namespace lorikeet::io {

std::unique_ptr<Decoder> open_webp(const Input& input) {
    Header header;
    constexpr std::uint64_t first_chunk = 12;
    const std::uint64_t end = input.file->size();
    std::map<std::string, std::string> chunks;
    for (std::uint64_t offset = first_chunk; offset + 8 <= end;) {
        const std::string head = input.read(offset, 8);
        const std::string type = head.substr(0, 4);
        const std::uint64_t length = little_endian(slice(head, 4));
        if ((type == "EXIF" || type == "XMP ") && length <= end - offset) {
            chunks[type] = input.read(offset + 8, length);
        }
        offset += 8 + round_up<std::uint64_t>(length, 2);
    }
    header.set_exif(Exif::from_block(chunks["EXIF"]));
    header.metadata.xmp = xmp::read(chunks["XMP "], header.warnings);
    static const ForkGuard threads; // Of libvips' loaders, only this one starts any.
    threads.check("libvips' reader of WebP");
    return std::make_unique<VipsDecoder>(VipsDecoder::loader("webpload_source", input), std::move(header));
}

} // namespace lorikeet::io
