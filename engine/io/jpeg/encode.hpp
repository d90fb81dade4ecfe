#pragma once

// Private to engine/io: encoding on the GPU, to libjpeg-turbo's very coefficients.

#include "engine/core/image/image.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/gpu/shared_device.hpp"
#include "engine/io/jpeg/frame.hpp"
#include "engine/io/jpeg/huffman.hpp"

namespace lorikeet::io::jpeg {

/// All of a file that follows its metadata.
struct Encoded {
    Frame frame;
    /// DC and AC of luma, and then of chroma if there is any.
    std::vector<HuffmanTable> tables;
    /// On the host, and not yet stuffed.
    std::shared_ptr<Block> bits;
    std::uint64_t bit_count = 0;

    /// Throws the system's own error.
    void write(const platform::File& file) const;
};

/// Of the device's memory, the pixels included. Nothing if the device cannot hold the picture.
std::optional<std::size_t> encoding_memory(const Frame& frame, const gpu::SharedDevice& device);

/// A whole 8-bit picture in the device's pool. The frame is grey, 4:4:4 or 4:2:0, and its chroma components share their
/// quantisers. Throws gpu::DeviceError.
Encoded encode(const Image& pixels, const Frame& frame, gpu::SharedDevice& device);

} // namespace lorikeet::io::jpeg
