#pragma once

// Private to engine/io: which of libvips' loaders reads which file.

#include "engine/io/container.hpp"
#include "engine/io/vips.hpp"

namespace lorikeet::io {

enum class Via : std::uint8_t { source, name, buffer };

struct Loader {
    std::string_view format;
    std::size_t offset;
    std::string_view signature;
    const char* operation;
    Overlooked (*inspect)(const platform::File&) = nullptr;
    Via via = Via::source;

    /// Whether this libvips has it.
    [[nodiscard]] bool is_available() const;
    /// By libvips' own mark, which it withholds from decoders that have not been fuzzed enough.
    [[nodiscard]] bool is_fit_for_strangers() const;
};

std::span<const Loader> all_loaders();

/// By its first bytes; null if there is none.
const Loader* find_loader(const platform::File& file);

/// Reads only the header, as far as the loader can. `shrink` is 1, or for a JPEG 2, 4 or 8. Throws an Error or a
/// VError.
vips::VImage open_image(const Loader& loader, const std::filesystem::path& path, const platform::File& file,
                        int shrink = 1);

} // namespace lorikeet::io
