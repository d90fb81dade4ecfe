#include "engine/io/packed_text.hpp"

#include <glib.h>
#include <zlib.h>

#include <memory>
#include <new>
#include <vector>

namespace lorikeet::io {

std::string to_packed_text(const std::string& bytes) {
    uLongf size = compressBound(uLong(bytes.size()));
    std::vector<Bytef> packed(size);
    if (compress(packed.data(), &size, reinterpret_cast<const Bytef*>(bytes.data()), uLong(bytes.size())) != Z_OK) {
        throw std::bad_alloc();
    }
    return std::unique_ptr<gchar, decltype(&g_free)>(g_base64_encode(packed.data(), size), g_free).get();
}

std::optional<std::string> from_packed_text(const std::string& text, std::size_t size) {
    gsize packed_size = 0;
    const std::unique_ptr<guchar, decltype(&g_free)> packed(g_base64_decode(text.c_str(), &packed_size), g_free);
    std::string bytes(size, '\0');
    auto made = uLongf(size);
    const bool is_whole =
        uncompress(reinterpret_cast<Bytef*>(bytes.data()), &made, packed.get(), uLong(packed_size)) == Z_OK &&
        made == size;
    return is_whole ? std::optional(std::move(bytes)) : std::nullopt;
}

} // namespace lorikeet::io
