#pragma once

#include <string>
#include <vector>

/// The libraries that read and write image files.
namespace lorikeet::io {

/// Such as "libvips 8.14.1".
std::vector<std::string> library_versions();

/// The names of the formats that this installation reads. Some are plug-ins, which may be missing.
std::vector<std::string> readable_formats();

} // namespace lorikeet::io
