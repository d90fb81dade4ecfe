#pragma once

// Private to engine/io: camera RAW files, through LibRaw.

#include "engine/io/photo.hpp"

namespace lorikeet::io {

/// Many are TIFF files whose first picture is a thumbnail, so this must be asked before a file is taken for a TIFF.
bool is_raw(const std::filesystem::path& path, const platform::File& file);

/// It decodes to 16-bit sRGB with the camera's white balance. Throws an Error.
UnreadPhoto open_raw(const std::filesystem::path& path);

} // namespace lorikeet::io
