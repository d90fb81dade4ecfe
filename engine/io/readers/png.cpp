// libvips decodes the pixels. It reads few of the other chunks, and none that follow the pixels.

#include "engine/core/text/text.hpp"
#include "engine/io/readers/readers.hpp"
#include "engine/io/readers/vips_decoder.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <charconv>

namespace lorikeet::io {
namespace {

struct Chunk {
    std::string type;
    /// Of the length, which the type, the data and a checksum follow.
    std::uint64_t offset = 0;
    std::uint64_t length = 0;
};

/// Of the pixel data, only the last of a run of chunks. The last is IEND, unless the file is cut short.
std::vector<Chunk> list_chunks(const Input& input) {
    constexpr std::size_t signature = 8;
    constexpr std::size_t framing = 12;
    std::vector<Chunk> chunks;
    for (std::uint64_t offset = signature; chunks.empty() || chunks.back().type != "IEND";) {
        const std::string head = input.read(offset, 8);
        if (head.size() < 8) {
            break;
        }
        const Chunk chunk{head.substr(4), offset, big_endian(head.substr(0, 4))};
        if (chunk.type == "IDAT" && !chunks.empty() && chunks.back().type == "IDAT") {
            chunks.back() = chunk;
        } else if (chunk.type != "fdAT") {
            chunks.push_back(chunk);
        }
        offset += framing + chunk.length;
    }
    return chunks;
}

bool has_right_checksum(const Input& input, const Chunk& chunk) {
    const std::uint64_t end = chunk.offset + 8 + chunk.length;
    uLong sum = 0;
    for (std::uint64_t at = chunk.offset + 4; at < end; at += mebibyte) {
        const std::string piece = input.read(at, std::min<std::uint64_t>(mebibyte, end - at));
        sum = crc32(sum, unsigned_data(piece), uInt(piece.size()));
    }
    return sum == big_endian(input.read(end, 4));
}

void check_pixel_format(std::string_view header) {
    const std::uint64_t bits = big_endian(slice(header, 8, 1));
    const std::uint64_t type = big_endian(slice(header, 9, 1));
    const bool has_one_channel = type == 0 || type == 3;
    if ((!has_one_channel && type != 2 && type != 4 && type != 6) || !std::has_single_bit(bits) ||
        std::cmp_greater(bits, type == 3 ? 8 : 16) || (bits < 8 && !has_one_channel)) {
        throw Damaged(fmt::format("there is no colour type {} with {} bits", type, bits));
    }
}

/// ImageMagick's form for metadata in a text: lines with a name, a length, and hexadecimal digits.
std::string from_raw_profile(std::string_view text) {
    text = trimmed(text);
    take_line(text);
    take_line(text);
    std::string bytes;
    for (std::string_view digits : words(text)) {
        for (; digits.size() >= 2; digits.remove_prefix(2)) {
            unsigned char byte = 0;
            std::from_chars(&digits.front(), &digits[1] + 1, byte, 16);
            bytes.push_back(char(byte));
        }
    }
    return bytes;
}

class ChunkReader {
public:
    explicit ChunkReader(const Input& input) : input_(input), chunks_(list_chunks(input)) {
        if (input.read(0, 8) != "\x89PNG\r\n\x1A\n") {
            throw Damaged("its signature is wrong, as after a transfer in text mode");
        }
        if (chunks_.empty() || chunks_.back().type != "IEND") {
            throw Damaged("it ends before its last chunk");
        }
        // libvips names no cause for the first, and where it reads with libspng, it stops before the last checksum.
        for (const auto& [type, name] : {std::pair("IHDR", "header"), std::pair("IDAT", "pixels")}) {
            if (find(type) == nullptr) {
                throw Damaged(std::string("it has no ") + name);
            }
            if (!has_right_checksum(input, *find(type))) {
                throw Damaged(fmt::format("the checksum of its {} is wrong", name));
            }
        }
        check_pixel_format(data_of(find("IHDR")));
    }

    std::unique_ptr<Decoder> open() && {
        read_resolution();
        for (const Chunk& chunk : chunks_) {
            if (chunk.type == "tEXt" || chunk.type == "zTXt" || chunk.type == "iTXt") {
                read_text_chunk(chunk);
            }
        }
        const std::string exif = data_of(find("eXIf"));
        header_.set_exif(Exif::from_block(exif.empty() ? exif_in_text_ : exif));
        if (big_endian(data_of(find("acTL")).substr(0, 4)) > 1) {
            header_.warn_of_further_frames();
        }
        if (find("gdAT") != nullptr) {
            warn_once(header_.warnings, gain_map_warning);
        }
        // A wrong checksum is only an error to libvips.
        auto decoder =
            std::make_unique<VipsDecoder>(VipsDecoder::loader("pngload_source", input_, VIPS_FAIL_ON_ERROR), header_);
        read_color(decoder->header);
        return decoder;
    }

private:
    [[nodiscard]] const Chunk* find(std::string_view type) const {
        const auto found = std::ranges::find(chunks_, type, &Chunk::type);
        return found != chunks_.end() ? &*found : nullptr;
    }

    bool spend(std::size_t bytes) {
        if (bytes > bytes_left_) {
            warn_once(header_.warnings, "it has more than 64 MiB of metadata, and the rest was left out");
            return false;
        }
        bytes_left_ -= bytes;
        return true;
    }

    std::string data_of(const Chunk* chunk) {
        return chunk != nullptr && spend(chunk->length) ? input_.read(chunk->offset + 8, chunk->length) : "";
    }

    /// Empty if it is damaged.
    std::string inflated(std::string_view packed) {
        for (std::size_t room = 4 * packed.size() + 64; spend(room); room *= 4) {
            std::string text(room, '\0');
            auto size = uLongf(room);
            const int status =
                uncompress(reinterpret_cast<Bytef*>(text.data()), &size, unsigned_data(packed), packed.size());
            if (status != Z_BUF_ERROR) {
                return text.substr(0, status == Z_OK ? size : 0);
            }
        }
        return {};
    }

    void read_resolution() {
        const std::string data = data_of(find("pHYs"));
        const auto x = double(big_endian(slice(data, 0, 4)));
        const auto y = double(big_endian(slice(data, 4, 4)));
        header_.resolution =
            slice(data, 8) == "\x01" ? Resolution::per_metre(x, y) : Resolution::of(x, y, Resolution::Unit::none);
    }

    void read_text_chunk(const Chunk& chunk) {
        const std::string data = data_of(&chunk);
        std::string_view rest = data;
        const std::string keyword = as_utf8(take_until_nul(rest));
        bool is_packed = chunk.type == "zTXt";
        if (chunk.type == "iTXt") {
            is_packed = take(rest, 2).starts_with('\x01');
            take_until_nul(rest); // The language,
            take_until_nul(rest); // and the keyword in it.
        } else if (is_packed) {
            take(rest, 1);
        }
        const std::string value = is_packed ? inflated(rest) : std::string(rest);
        constexpr std::string_view raw_profile = "Raw profile type ";
        constexpr std::size_t most_texts = 1000;
        if (keyword == "XML:com.adobe.xmp") {
            header_.metadata.xmp = xmp::read(value, header_.warnings);
        } else if (keyword.starts_with(raw_profile)) {
            read_raw_profile(lower_case(keyword.substr(raw_profile.size())), from_raw_profile(value));
        } else if (!keyword.empty() && header_.metadata.texts.size() < most_texts) {
            header_.metadata.texts.push_back({keyword, as_utf8(value)});
        }
    }

    void read_raw_profile(std::string_view kind, const std::string& bytes) {
        if (kind == "exif" || (kind == "app1" && bytes.starts_with(exif_prefix))) {
            exif_in_text_ = bytes;
        } else if (kind == "xmp" && header_.metadata.xmp.empty()) {
            header_.metadata.xmp = xmp::read(bytes, header_.warnings);
        } else if (kind == "iptc" || kind == "8bim") {
            header_.metadata.iptc.add(bytes);
        } else if (kind == "icc" || kind == "icm") {
            icc_in_text_ = bytes;
        }
    }

    /// In the order of precedence that the PNG specification gives.
    void read_color(Header& header) {
        if (const std::string cicp = data_of(find("cICP")); cicp.size() == 4) {
            if (header.icc.empty() || ColorTag::from_cicp(std::uint8_t(cicp[0]), std::uint8_t(cicp[1]))) {
                header.icc.clear();
                header.set_cicp(std::uint8_t(cicp[0]), std::uint8_t(cicp[1]));
                header.video_range = cicp[3] == 0;
            }
            return;
        }
        header.icc = header.icc.empty() ? icc_in_text_ : header.icc;
        if (find("sRGB") != nullptr) {
            header.color.emplace();
            return;
        }
        constexpr double unit = 100'000;
        ColorTag color;
        if (const std::uint64_t gamma = big_endian(data_of(find("gAMA")).substr(0, 4)); gamma > 0) {
            color.set_gamma(unit / double(gamma));
        }
        const std::string points = data_of(find("cHRM"));
        for (std::size_t i = 0; i < 8 && points.size() == 32; ++i) { // White comes first there.
            color.chromaticities.at((i + 6) % 8) = double(big_endian(points.substr(4 * i, 4))) / unit;
        }
        if (!color.is_like_srgb()) {
            header.color = color;
        }
    }

    const Input& input_;
    std::vector<Chunk> chunks_;
    std::size_t bytes_left_ = 64 * mebibyte;
    Header header_;
    std::string exif_in_text_;
    std::string icc_in_text_;
};

} // namespace

std::unique_ptr<Decoder> open_png(const Input& input) {
    return ChunkReader(input).open();
}

} // namespace lorikeet::io
