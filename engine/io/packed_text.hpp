#pragma once

#include <optional>
#include <string>

/// Bytes within a text file: compressed with zlib, then in Base64.
namespace lorikeet::io {

std::string to_packed_text(const std::string& bytes);
/// Nothing unless it holds just `size` bytes.
std::optional<std::string> from_packed_text(const std::string& text, std::size_t size);

} // namespace lorikeet::io
