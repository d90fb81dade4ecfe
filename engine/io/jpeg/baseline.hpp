#pragma once

// Private to engine/io: the kind of JPEG that the GPU decodes.

#include "engine/core/system/platform.hpp"
#include "engine/io/jpeg/frame.hpp"
#include "engine/io/jpeg/huffman.hpp"
#include "engine/io/jpeg/libjpeg.hpp"

#include <memory>

namespace lorikeet::io::jpeg {

/// A file with all its components in one sequential, Huffman-coded scan.
struct Baseline {
    Frame frame;
    /// Three components are YCbCr otherwise.
    bool is_rgb = false;
    /// The blocks from one restart marker to the next.
    int interval_blocks = 0;
    /// For each component.
    std::vector<HuffmanTable> dc_tables;
    std::vector<HuffmanTable> ac_tables;
    std::shared_ptr<const platform::File> file;
    /// Of the scan's first byte.
    std::uint64_t offset = 0;

    /// From a codec that has read the header, up to `offset`. Null for any other kind of file, or a faulty one.
    static std::shared_ptr<const Baseline> of(const jpeg_decompress_struct& codec,
                                              std::shared_ptr<const platform::File> file, std::uint64_t offset);
};

} // namespace lorikeet::io::jpeg
