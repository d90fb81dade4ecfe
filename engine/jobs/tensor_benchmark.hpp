#pragma once

#include "engine/jobs/benchmark.hpp"
#include "engine/jobs/tensor_work.hpp"

namespace lorikeet::jobs {

/// In fp32 on both sides. A batch that the GPU's memory cannot hold is streamed in parts. `max_diff` is absolute.
Timing measure_tensors(render::Renderer& renderer, const TensorWork& work, const BenchmarkOptions& options = {});

/// `small` unless there is a real GPU.
TensorSizes usual_tensor_sizes(const render::Renderer& renderer);

/// Times the rows whose names contain `only`, and hands each over as it is done. Throws a UsageError if there are none.
void run_tensor_suite(render::Renderer& renderer, TensorSizes sizes, std::string_view only,
                      const BenchmarkOptions& options, const std::function<void(const Timing&)>& on_row);

} // namespace lorikeet::jobs
