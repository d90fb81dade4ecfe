#include "engine/render/devices.hpp"

#include "engine/gpu/error.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lorikeet::render {

gpu::Scheduler& Devices::scheduler() {
    const std::scoped_lock lock(opening_);
    if (!choice_.adapter) {
        throw gpu::DeviceError("there is no GPU to use");
    }
    if (!scheduler_) {
        scheduler_ = std::make_unique<gpu::Scheduler>(*choice_.adapter, gpu_memory_);
    }
    return *scheduler_;
}

gpu::Scheduler& Devices::software() {
    if (!software_) {
        const std::vector<gpu::Adapter>& adapters = gpu::adapters().usable;
        const auto found = std::ranges::find_if(adapters, &gpu::Adapter::software);
        if (gpu::adapters().is_lost_in_fork) {
            throw Error("a GLSL kernel cannot run, since " + gpu::adapters().problem);
        }
        if (found == adapters.end()) {
            throw NoSoftwareDevice();
        }
        software_ = std::make_unique<gpu::Scheduler>(*found, std::nullopt);
    }
    return *software_;
}

void Devices::prefer_gpu(const Attempts& attempts, bool may_fall_back, Warnings& warnings) {
    try {
        try {
            scheduler().restore_budget();
            attempts.on_gpu(scheduler());
        } catch (const gpu::OutOfMemory& error) {
            networks_.clear();
            scheduler().shrink_budget();
            attempts.on_gpu(scheduler());
            warnings.push_back(fmt::format("{}, so smaller tiles were used", error.what()));
        } catch (const gpu::DeviceLost& error) {
            networks_.clear();
            scheduler().replace_device();
            attempts.on_gpu(scheduler());
            warnings.push_back(fmt::format("{}, and was started again", error.what()));
        }
    } catch (const gpu::DeviceError& error) {
        if (!may_fall_back) {
            throw;
        }
        attempts.on_cpu();
        warnings.push_back(fmt::format("{}, so the CPU did the work", error.what()));
    }
}

} // namespace lorikeet::render
