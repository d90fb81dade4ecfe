#include "engine/io/libraries.hpp"

#include "engine/io/readers/readers.hpp"

#include <fmt/format.h>
#include <lcms2.h>
#include <libheif/heif.h>
#include <libraw/libraw_version.h>
#include <vips/vips.h>

namespace lorikeet::io {

std::vector<std::string> library_versions() {
    const int lcms = cmsGetEncodedCMMversion();
    return {fmt::format("libvips {}.{}.{}", vips_version(0), vips_version(1), vips_version(2)),
            fmt::format("LibRaw {}.{}.{}", LIBRAW_MAJOR_VERSION, LIBRAW_MINOR_VERSION, LIBRAW_PATCH_VERSION),
            fmt::format("Little CMS {}.{}", lcms / 1000, lcms % 1000 / 10),
            fmt::format("libheif {}", heif_get_version())};
}

std::vector<std::string> readable_formats() {
    std::vector<std::string> names;
    for (const Reader& reader : all_readers()) {
        if (reader.is_available()) {
            names.emplace_back(reader.format);
        }
    }
    return names;
}

} // namespace lorikeet::io
