#pragma once

#include "engine/gpu/shared_device.hpp"

/// Whether the GPU's JPEG codec may be used on a device. The first call for a device and driver sets it against the
/// CPU's. Both throw gpu::DeviceError, and must not be called under a claim on the device's memory.
namespace lorikeet::batch {

bool decodes_right(gpu::SharedDevice& device);
bool encodes_right(gpu::SharedDevice& device);

} // namespace lorikeet::batch
