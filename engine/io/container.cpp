#include "engine/io/container.hpp"

#include <jxl/decode_cxx.h>
#include <zlib.h>

#include <algorithm>

namespace lorikeet::io {
namespace {

using namespace std::string_view_literals;

std::uint32_t big_endian(std::string_view bytes) {
    std::uint32_t value = 0;
    for (const char byte : bytes) {
        value = value << 8U | static_cast<unsigned char>(byte);
    }
    return value;
}

/// Primaries and transfer curves are numbered as in ITU-T H.273.
void note_colors(std::uint32_t primaries, std::uint32_t transfer, Overlooked& found) {
    constexpr std::array like_srgb_primaries{1U, 2U, 5U, 6U};
    constexpr std::array like_srgb_curves{1U, 2U, 4U, 6U, 13U};
    constexpr std::uint32_t display_p3 = 12;
    const bool usual_curve = std::ranges::count(like_srgb_curves, transfer) > 0;
    if (usual_curve && primaries == display_p3) {
        found.profile = Profile::display_p3();
    } else {
        found.unknown_colors = !usual_curve || std::ranges::count(like_srgb_primaries, primaries) == 0;
    }
}

struct Chunk {
    std::string type;
    /// Of the length, which the type, the data and a checksum follow.
    std::uint64_t offset = 0;
    std::uint32_t length = 0;
};

/// Of the pixel data, only the last of a run of chunks. The last is IEND, unless the file is cut short.
std::vector<Chunk> png_chunks(const platform::File& file) {
    constexpr std::size_t signature = 8;
    constexpr std::size_t framing = 12;
    std::vector<Chunk> chunks;
    for (std::uint64_t offset = signature; chunks.empty() || chunks.back().type != "IEND";) {
        const std::string head = file.read(offset, 8);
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

bool has_right_checksum(const platform::File& file, const Chunk& chunk) {
    const std::uint64_t end = chunk.offset + 8 + chunk.length;
    uLong sum = 0;
    for (std::uint64_t at = chunk.offset + 4; at < end; at += mebibyte) {
        const std::string piece = file.read(at, std::min<std::uint64_t>(mebibyte, end - at));
        sum = crc32(sum, reinterpret_cast<const Bytef*>(piece.data()), uInt(piece.size()));
    }
    return sum == big_endian(file.read(end, 4));
}

} // namespace

Overlooked inspect_png(const platform::File& file) {
    const std::vector<Chunk> chunks = png_chunks(file);
    if (chunks.empty() || chunks.back().type != "IEND") {
        throw Error("this PNG file is truncated");
    }
    // Where libvips reads with libspng, it stops at the last row, before the last checksum.
    if (const auto pixels = std::ranges::find(chunks, "IDAT", &Chunk::type);
        pixels != chunks.end() && !has_right_checksum(file, *pixels)) {
        throw Error("this PNG file is damaged: the checksum of its pixels is wrong");
    }
    const auto data_of = [&](std::string_view type) {
        const auto chunk = std::ranges::find(chunks, type, &Chunk::type);
        return chunk == chunks.end() || chunk->length > 16 * mebibyte ? ""
                                                                      : file.read(chunk->offset + 8, chunk->length);
    };
    Overlooked found{.animated = big_endian(data_of("acTL").substr(0, 4)) > 1};
    if (const std::string exif = data_of("eXIf"); !exif.empty()) {
        found.exif = std::string(exif.starts_with("Exif") ? ""sv : "Exif\0\0"sv).append(exif);
    }
    if (const std::string tag = data_of("cICP"); tag.size() == 4) {
        note_colors(big_endian(tag.substr(0, 1)), big_endian(tag.substr(1, 1)), found);
    } else if (const std::string gamma = data_of("gAMA"); gamma.size() == 4 && data_of("sRGB").empty()) {
        found.unknown_colors = std::abs(big_endian(gamma) / 1e5 - 1 / 2.2) > 0.02;
    }
    return found;
}

void remove_repeated_png_exif(const platform::File& file) {
    const std::vector<Chunk> chunks = png_chunks(file);
    if (std::ranges::count(chunks, "eXIf", &Chunk::type) == 2 && chunks[chunks.size() - 2].type == "eXIf") {
        const std::string end = file.read(chunks.back().offset, 12);
        file.cut_at(chunks[chunks.size() - 2].offset);
        file.write(end);
    }
}

Overlooked inspect_heif(const platform::File& file) {
    // The properties of the images come early, and the main image's first.
    const std::string head = file.read(0, 65'536);
    const std::size_t tag = head.find("colrnclx");
    Overlooked found;
    if (tag != std::string::npos && tag + 12 <= head.size()) {
        note_colors(big_endian(head.substr(tag + 8, 2)), big_endian(head.substr(tag + 10, 2)), found);
    }
    return found;
}

Overlooked inspect_jxl(const platform::File& file) {
    const std::string head = file.read(0, mebibyte);
    const JxlDecoderPtr decoder = JxlDecoderMake(nullptr);
    JxlDecoderSubscribeEvents(decoder.get(), JXL_DEC_BASIC_INFO);
    JxlDecoderSetInput(decoder.get(), reinterpret_cast<const std::uint8_t*>(head.data()), head.size());
    JxlBasicInfo info{.orientation = JXL_ORIENT_IDENTITY};
    if (JxlDecoderProcessInput(decoder.get()) == JXL_DEC_BASIC_INFO) {
        JxlDecoderGetBasicInfo(decoder.get(), &info);
    }
    return {.animated = info.have_animation != 0, .premultiplied = info.alpha_premultiplied != 0};
}

Overlooked inspect_exr(const platform::File& /*file*/) {
    return {.premultiplied = true};
}

} // namespace lorikeet::io
