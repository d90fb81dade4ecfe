#pragma once

#include "engine/gpu/scheduler.hpp"
#include "engine/nn/gpu/tiling.hpp"

/// The fastest arithmetic that is right on a device. The first call for a device and driver times the candidates, and
/// checks the winner against the CPU. All throw gpu::DeviceError.
namespace lorikeet::nn {

struct Candidate {
    /// It is stored, and `devices` shows it.
    std::string name;
    Arithmetic arithmetic;
};

/// The first is the one to beat.
std::vector<Candidate> fp32_candidates();
std::vector<Candidate> matrix_candidates(const gpu::Features& features);

Arithmetic tuned_fp32(gpu::Scheduler& scheduler);

/// In fp16. Nothing unless the device's matrices are right, and faster than plain shaders.
std::optional<Arithmetic> tuned_matrices(gpu::Scheduler& scheduler);

/// fp16 storage without matrices, or fp32 if the device has none that is right.
Arithmetic tuned_fp16(gpu::Scheduler& scheduler);

} // namespace lorikeet::nn
