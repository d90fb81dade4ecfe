#pragma once

#include "engine/nn/runtime.hpp"

namespace lorikeet::nn {

/// The host memory of a program's inputs, or of its outputs.
using Ports = std::vector<std::span<float>>;

/// Runs a program of tensors again and again, until `fill` returns false. While one run computes, the one before is
/// collected and the one after is filled, perhaps on another thread. Each is told the run's number. Returns the sum of
/// the times.
RunTimes run_pipeline(Executable& executable, const Processor& processor,
                      const std::function<bool(std::int64_t, const Ports&)>& fill,
                      const std::function<void(std::int64_t, const Ports&)>& collect);

} // namespace lorikeet::nn
