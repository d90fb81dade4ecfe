#pragma once

#include "engine/render/renderer.hpp"

#include <functional>
#include <optional>
#include <string>

namespace lorikeet::jobs {

/// Medians, in milliseconds. What was not measured is empty.
struct Timing {
    std::string name;
    std::optional<double> cpu_ms;
    /// "CPU", or "shader on CPU".
    std::string cpu_label;
    /// By the GPU's clock, with nothing overlapped.
    std::optional<double> upload_ms;
    std::optional<double> gpu_ms;
    std::optional<double> download_ms;
    /// Wall time from host image to host image, in pooled memory and in ordinary memory.
    std::optional<double> end_to_end_ms;
    std::optional<double> end_to_end_unpooled_ms;
    /// Between the two back ends' results, in levels of 255.
    std::optional<double> max_diff;
    /// The dispatches for each tile, with their share of gpu_ms.
    std::vector<std::pair<std::string, double>> passes;
    /// Why a side is missing.
    Warnings warnings;

    [[nodiscard]] std::optional<double> compute_speedup() const;
    [[nodiscard]] std::optional<double> end_to_end_speedup() const;
};

struct BenchmarkOptions {
    bool cpu = true;
    /// Whether to measure end_to_end_unpooled_ms.
    bool unpooled = true;
    /// For each figure. At least three runs are made, after a warm-up, however long they take.
    double budget_ms = 500;
    std::stop_token stop;
};

/// Times a recipe at full size on the CPU and on the renderer's Vulkan device, and compares the results.
Timing measure(render::Renderer& renderer, const io::Picture& picture, const filters::Recipe& recipe,
               const BenchmarkOptions& options = {});

/// The median of what `run` returns, called as measure() calls a render.
double median_time(const std::function<double()>& run, double budget_ms);

} // namespace lorikeet::jobs
