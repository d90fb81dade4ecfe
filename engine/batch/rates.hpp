#pragma once

#include "engine/core/system/platform.hpp"
#include "engine/gpu/adapters.hpp"

#include <optional>

namespace lorikeet::batch {

/// Milliseconds for a megapixel of JPEG, and for 10^9 operations of the steps.
struct Speeds {
    double decode_ms = 0;
    double encode_ms = 0;
    double work_ms = 0;
};

/// How fast this computer is. The defaults are those of a usual desktop.
struct Rates {
    /// The name and the driver of the GPU that was measured.
    std::string gpu_name;
    /// Of one thread.
    Speeds cpu{6, 8, 60};
    Speeds gpu{0.3, 0.4, 0.3};
    /// For a megapixel that crosses the bus.
    double copy_ms = 0.5;
    /// To load Vulkan, open the GPU, get its shaders ready, and close it.
    double start_ms = 300;

    /// Nothing if they have not been measured, or by another version.
    static std::optional<Rates> stored(const std::filesystem::path& folder = platform::cache_folder());
    /// Measures and stores them, unless they are stored for this GPU. That takes a second or two. Gives the defaults if
    /// they cannot be kept, or if the GPU fails.
    static Rates of(const gpu::Adapter& adapter, const std::filesystem::path& folder = platform::cache_folder());
};

} // namespace lorikeet::batch
