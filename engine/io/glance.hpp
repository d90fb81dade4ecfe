#pragma once

#include "engine/io/photo.hpp"

/// What a file's header tells, for showing many photos at once. None of it throws for a file that cannot be read.
namespace lorikeet::io {

struct Glance {
    /// From its XMP, or that of an .xmp file beside it.
    Marks marks;
    /// As in UnreadPhoto.
    std::string time_taken;
};

Glance glance_at(const std::filesystem::path& file);

struct EmbeddedThumbnail {
    /// Upright, and without the black bars that cameras pad it with.
    Picture picture;
    Size full_size;
};

/// The one in its EXIF, or the JPEG in a RAW file, which takes a hundredth of the time to decode. An editor may have
/// left it out of date.
std::optional<EmbeddedThumbnail> embedded_thumbnail(const std::filesystem::path& file);

} // namespace lorikeet::io
