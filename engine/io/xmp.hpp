#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace lorikeet::io {

/// An XMP packet without the properties, written as attributes or as elements, whose name `unwanted` accepts. The
/// name comes without its prefix, since each file chooses its own prefixes.
std::string remove_xmp_properties(std::string_view xmp, const std::function<bool(std::string_view)>& unwanted);

} // namespace lorikeet::io
