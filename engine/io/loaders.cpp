#include "engine/io/loaders.hpp"

#include "engine/core/text.hpp"

#include <cstring>

namespace lorikeet::io {
namespace fs = std::filesystem;
using vips::VImage;
namespace {

using namespace std::string_view_literals;

/// Only these ever see a file, whatever else libvips was built with.
constexpr std::array loaders{
    Loader{"JPEG", 0, "\xFF\xD8", "jpegload_source"},
    Loader{"PNG", 0, "\x89PNG\r\n\x1A\n", "pngload_source", inspect_png},
    Loader{"TIFF", 0, "II*\0"sv, "tiffload_source", inspect_tiff},
    Loader{"TIFF", 0, "MM\0*"sv, "tiffload_source", inspect_tiff},
    Loader{"TIFF", 0, "II+\0"sv, "tiffload_source", inspect_tiff},
    Loader{"TIFF", 0, "MM\0+"sv, "tiffload_source", inspect_tiff},
    Loader{"WebP", 8, "WEBP", "webpload_source"},
    Loader{"GIF", 0, "GIF8", "gifload_source"},
    Loader{"HEIF", 4, "ftyphei", "heifload_source", inspect_heif},
    Loader{"HEIF", 4, "ftyphev", "heifload_source", inspect_heif},
    Loader{"HEIF", 4, "ftypmif1", "heifload_source", inspect_heif},
    Loader{"HEIF", 4, "ftypmsf1", "heifload_source", inspect_heif},
    Loader{"AVIF", 4, "ftypavif", "heifload_source", inspect_heif},
    Loader{"animated AVIF", 4, "ftypavis", nullptr},
    Loader{"JPEG XL", 0, "\xFF\x0A", "jxlload_source", inspect_jxl},
    Loader{"JPEG XL", 4, "JXL \r\n", "jxlload_source", inspect_jxl},
    Loader{"Radiance", 0, "#?RADIANCE", "radload_source"},
    Loader{"EXR", 0, "\x76\x2F\x31\x01", "openexrload", inspect_exr, Via::name},
    Loader{"BMP", 0, "BM", "magickload_buffer", nullptr, Via::buffer},
};

/// Its loader decodes it all just to learn the size.
void check_bmp_size(const platform::File& file) {
    struct {
        std::uint32_t header_size;
        std::int32_t width;
        std::int32_t height;
    } header{};
    const std::string bytes = file.read(14, sizeof(header));
    std::memcpy(&header, bytes.data(), bytes.size());
    constexpr std::uint32_t with_16_bit_sides = 12;
    if (header.header_size == with_16_bit_sides) {
        check_size(std::uint32_t(header.width) & 0xFFFFU, std::uint32_t(header.width) >> 16U);
    } else {
        check_size(std::abs(double(header.width)), std::abs(double(header.height)));
    }
}

} // namespace

bool Loader::is_available() const {
    return operation != nullptr && vips_type_find("VipsOperation", operation) != 0;
}

bool Loader::is_fit_for_strangers() const {
    if (!is_available() || via != Via::source) {
        return false;
    }
    const std::unique_ptr<void, decltype(&g_type_class_unref)> kind(
        g_type_class_ref(vips_type_find("VipsOperation", operation)), g_type_class_unref);
    return (static_cast<const VipsOperationClass*>(kind.get())->flags & VIPS_OPERATION_UNTRUSTED) == 0;
}

std::span<const Loader> all_loaders() {
    return loaders;
}

const Loader* find_loader(const platform::File& file) {
    const std::string head = file.read(0, 32);
    for (const Loader& loader : loaders) {
        if (head.size() >= loader.offset && head.substr(loader.offset).starts_with(loader.signature)) {
            // Text can start with "BM" too, but not go on with the small number that is a BMP's header size.
            return loader.format == "BMP" && head.find("\0\0\0"sv, 15) != 15 ? nullptr : &loader;
        }
    }
    return nullptr;
}

VImage open_image(const Loader& loader, const fs::path& path, const platform::File& file, int shrink) {
    VImage image;
    std::unique_ptr<vips::VOption> options(VImage::option());
    options->set("out", &image)->set("access", VIPS_ACCESS_SEQUENTIAL);
    // A PNG's checksums are errors to libvips; a JPEG's errors include oddities that every viewer forgives.
    options->set("fail_on", loader.format == "PNG" ? VIPS_FAIL_ON_ERROR : VIPS_FAIL_ON_TRUNCATED);
    if (shrink > 1) {
        options->set("shrink", shrink);
    }
    if (loader.via == Via::source) {
        options->set("source", vips::VSource::new_from_descriptor(file.descriptor()));
    } else if (loader.via == Via::name) {
        options->set("filename", to_utf8(path).c_str());
    } else {
        check_bmp_size(file);
        const std::string bytes = read_file(path, 2048 * mebibyte);
        VipsBlob* const buffer = vips_blob_copy(bytes.data(), bytes.size());
        options->set("buffer", buffer);
        vips_area_unref(VIPS_AREA(buffer));
    }
    VImage::call(loader.operation, options.release());
    return image;
}

} // namespace lorikeet::io
