#include "engine/io/format.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::io {
namespace {

bool lists(const std::vector<std::string_view>& extensions, std::string_view extension) {
    const std::string wanted = lower_case(extension.substr(extension.starts_with('.') ? 1 : 0));
    return std::ranges::find(extensions, wanted) != extensions.end();
}

std::vector<std::string_view> raw_extensions() {
    return {"3fr", "arw", "cr2", "cr3", "crw", "dcr", "dng", "erf", "iiq", "kdc", "mef", "mos",
            "mrw", "nef", "nrw", "orf", "pef", "raf", "rw2", "rwl", "sr2", "srf", "srw"};
}

} // namespace

std::span<const FormatInfo> formats() {
    static const std::vector<FormatInfo> all{
        {Format::jpeg, "JPEG", {"jpg", "jpeg", "jpe", "jfif"}, Depth::u8, false, 65'500},
        {Format::png, "PNG", {"png"}, Depth::u16, true, max_side},
        {Format::tiff, "TIFF", {"tif", "tiff"}, Depth::f32, true, max_side},
        {Format::webp, "WebP", {"webp"}, Depth::u8, true, 16'383},
        {Format::avif, "AVIF", {"avif"}, Depth::u16, true, 16'384},
        {Format::jxl, "JPEG XL", {"jxl"}, Depth::u16, true, max_side},
    };
    return all;
}

const FormatInfo& info(Format format) {
    return formats()[static_cast<std::size_t>(format)];
}

const FormatInfo* find_format(std::string_view extension) {
    for (const FormatInfo& format : formats()) {
        if (lists(format.extensions, extension)) {
            return &format;
        }
    }
    return nullptr;
}

const FormatInfo& require_format(std::string_view extension) {
    if (const FormatInfo* const format = find_format(extension)) {
        return *format;
    }
    std::vector<std::string> choices;
    for (const FormatInfo& format : formats()) {
        choices.emplace_back(format.extensions.front());
    }
    throw UsageError(fmt::format("cannot write the format '{}'; the choices are {}", extension, join(choices, ", ")));
}

const std::vector<std::string_view>& readable_extensions() {
    static const std::vector<std::string_view> all = [] {
        std::vector<std::string_view> extensions{"heic", "heif", "gif", "bmp", "exr", "hdr"};
        for (const FormatInfo& format : formats()) {
            extensions.insert(extensions.end(), format.extensions.begin(), format.extensions.end());
        }
        std::ranges::copy(raw_extensions(), std::back_inserter(extensions));
        return extensions;
    }();
    return all;
}

bool has_image_extension(const std::filesystem::path& file) {
    return lists(readable_extensions(), to_utf8(file.extension()));
}

bool has_raw_extension(const std::filesystem::path& file) {
    return lists(raw_extensions(), to_utf8(file.extension()));
}

Depth stored_depth(Format format, Depth depth) {
    return std::min(depth, info(format).deepest);
}

void check_fits(Format format, Size size, const std::filesystem::path& file) {
    const FormatInfo& target = info(format);
    if (std::max(size.width, size.height) > target.longest_side) {
        throw FileError(file, fmt::format("{} x {} pixels is too large for {}, which holds {} a side", size.width,
                                          size.height, target.name, target.longest_side));
    }
}

} // namespace lorikeet::io
