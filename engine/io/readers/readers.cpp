#include "engine/io/readers/readers.hpp"

#include "engine/io/heif.hpp"
#include "engine/io/readers/raw/container.hpp"
#include "engine/io/readers/vips_decoder.hpp"

#include <algorithm>

namespace lorikeet::io {
namespace {

using namespace std::string_view_literals;

constexpr std::array readers{
    Reader{"JPEG", open_jpeg, true},
    Reader{"PNG", open_png, true},
    Reader{"TIFF", open_tiff, true},
    Reader{"WebP", open_webp, true},
    Reader{"GIF", open_gif, true},
    Reader{"HEIF", open_heif, true, [] { return has_heif_decoder(heif_compression_HEVC); }},
    Reader{"AVIF", open_heif, true, [] { return has_heif_decoder(heif_compression_AV1); }},
    Reader{"JPEG XL", open_jxl},
    Reader{"Radiance", open_radiance},
    Reader{"EXR", open_exr, false, [] { return has_vips_operation("openexrload"); }},
    Reader{"BMP", open_bmp},
    Reader{"RAW", open_raw},
};

struct Signature {
    std::string_view format;
    std::size_t offset;
    std::string_view bytes;
};

constexpr std::array signatures{
    Signature{"JPEG", 0, "\xFF\xD8"}, // Either is enough, so that a damaged signature is reported as that.
    Signature{"PNG", 0, "\x89PNG"},         Signature{"PNG", 8, "\0\0\0\rIHDR"sv},
    Signature{"TIFF", 0, "II*\0"sv},        Signature{"TIFF", 0, "MM\0*"sv},
    Signature{"TIFF", 0, "II+\0"sv},        Signature{"TIFF", 0, "MM\0+"sv},
    Signature{"WebP", 8, "WEBP"},           Signature{"GIF", 0, "GIF8"},
    Signature{"HEIF", 4, "ftyphei"},        Signature{"HEIF", 4, "ftyphev"},
    Signature{"HEIF", 4, "ftypmif1"},       Signature{"HEIF", 4, "ftypmsf1"},
    Signature{"AVIF", 4, "ftypavif"},       Signature{"AVIF", 4, "ftypavis"},
    Signature{"JPEG XL", 0, "\xFF\x0A"},    Signature{"JPEG XL", 4, "JXL \r\n"},
    Signature{"Radiance", 0, "#?RADIANCE"}, Signature{"EXR", 0, "\x76\x2F\x31\x01"},
};

std::string_view format_of(const Input& input) {
    if (is_raw(input)) {
        return "RAW";
    }
    const std::string head = input.read(0, 32);
    for (const Signature& signature : signatures) {
        if (slice(head, signature.offset).starts_with(signature.bytes)) {
            return signature.format;
        }
    }
    // Text can start with "BM" too, but not go on with the small number that is a BMP's header size.
    return head.starts_with("BM") && slice(head, 15, 3) == "\0\0\0"sv ? "BMP" : "";
}

} // namespace

std::span<const Reader> all_readers() {
    return readers;
}

const Reader* find_reader(const Input& input) {
    const auto* const found = std::ranges::find(readers, format_of(input), &Reader::format);
    return found != readers.end() ? found : nullptr;
}

} // namespace lorikeet::io
