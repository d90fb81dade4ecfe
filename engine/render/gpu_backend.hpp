#pragma once

#include "engine/gpu/scheduler.hpp"
#include "engine/render/task.hpp"

namespace lorikeet::render {

struct GpuOptions {
    /// Cut the work up so that copies run beside shaders. Without it, each part is timed undisturbed.
    bool overlap = true;
    /// Copy to and from device memory even where the device shares the host's.
    bool always_copy = false;
};

/// Summed over the tiles, by the GPU's own clock.
struct GpuTimes {
    double upload_ms = 0;
    std::vector<double> pass_ms;
    double download_ms = 0;
    int tiles = 0;
    /// The most device memory that one tile used.
    std::size_t tile_bytes = 0;
};

/// Throws gpu::DeviceError, also if a step's margin cannot fit the scheduler's budget.
GpuTimes render_on_gpu(const Task& task, gpu::Scheduler& scheduler, const GpuOptions& options);

} // namespace lorikeet::render
