#pragma once

// Private to engine/io: what libvips overlooks in a file, read from the file's own structure.

#include "engine/core/files.hpp"
#include "engine/io/profile.hpp"

namespace lorikeet::io {

struct Overlooked {
    /// As libvips holds it: "Exif\0\0" and a TIFF structure.
    std::string exif;
    /// Named by a tag, not embedded.
    std::optional<Profile> profile;
    /// A tag names a colour space for which there is no profile here.
    bool unknown_colors = false;
    bool animated = false;
    bool premultiplied = false;
};

/// Throws an Error if the file stops before its last chunk, or its pixels end in a wrong checksum.
Overlooked inspect_png(const platform::File& file);
Overlooked inspect_tiff(const platform::File& file);
Overlooked inspect_heif(const platform::File& file);
Overlooked inspect_jxl(const platform::File& file);
Overlooked inspect_exr(const platform::File& file);

/// Of a TIFF file: whether it is a camera's RAW file.
bool holds_sensor_data(const platform::File& file);

/// libvips 8.14 has libpng write the EXIF chunk a second time at the end, which the format forbids.
void remove_repeated_png_exif(const platform::File& file);

} // namespace lorikeet::io
