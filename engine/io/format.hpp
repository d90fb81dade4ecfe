#pragma once

#include "engine/core/image/image.hpp"

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace lorikeet::io {

/// The formats that can be written.
enum class Format : std::uint8_t { jpeg, png, tiff, webp, avif, jxl };

struct FormatInfo {
    Format format;
    std::string_view name;
    /// The usual one first.
    std::vector<std::string_view> extensions;
    Depth deepest;
    bool alpha;
    int longest_side;
};

std::span<const FormatInfo> formats();
const FormatInfo& info(Format format);

/// By extension, in any case, with or without its dot; null if that format cannot be written.
const FormatInfo* find_format(std::string_view extension);
/// As find_format(), but throws a UsageError that lists the choices.
const FormatInfo& require_format(std::string_view extension);

/// The extensions, without dots, of all that can be read.
const std::vector<std::string_view>& readable_extensions();
bool has_image_extension(const std::filesystem::path& file);
bool has_raw_extension(const std::filesystem::path& file);

/// The depth at which `format` stores pixels of the given depth.
Depth stored_depth(Format format, Depth depth);

/// Throws a FileError about `file` if the format cannot hold an image this large.
void check_fits(Format format, Size size, const std::filesystem::path& file);

} // namespace lorikeet::io
