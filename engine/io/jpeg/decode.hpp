#pragma once

// Private to engine/io: decoding on the GPU, to libjpeg-turbo's very pixels.

#include "engine/core/image/image.hpp"
#include "engine/gpu/shared_device.hpp"

namespace lorikeet::io::jpeg {

struct Baseline;

/// Of the device's memory, the result included. Nothing if the device cannot hold the picture.
std::optional<std::size_t> decoding_memory(const Baseline& file, const gpu::SharedDevice& device);

/// Opaque pixels in the device's pool, turned upright from EXIF's `orientation`. Nothing if the scan is in any way not
/// as it should be. Throws gpu::DeviceError, or the system's own error.
std::optional<Image> decode(const Baseline& file, int orientation, gpu::SharedDevice& device);

} // namespace lorikeet::io::jpeg
