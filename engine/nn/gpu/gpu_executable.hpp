#pragma once

#include "engine/nn/executable.hpp"
#include "engine/nn/gpu/gpu_plan.hpp"

namespace lorikeet::nn {

/// Uploads the weights and compiles the shaders. Each lane's commands are recorded when it first runs, and then only
/// sent again. Timing each layer slows a small network down. Throws gpu::DeviceError or Overflow.
std::unique_ptr<Executable> compile_for_gpu(GpuPlan plan, gpu::Device& device, bool time_layers);

} // namespace lorikeet::nn
