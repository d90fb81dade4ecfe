#pragma once

#include "engine/bench/limits.hpp"
#include "engine/bench/timeline.hpp"
#include "engine/bench/waits/wait.hpp"

#include <functional>
#include <optional>
#include <string>

namespace lorikeet::bench {

/// A step, a group of fused steps, or a layer of a network. On the GPU it is compute alone.
struct PartTime {
    std::string name;
    std::optional<double> cpu_ms;
    std::optional<double> gpu_ms;
    std::vector<PartTime> layers;
    std::optional<Nearness> cpu_limit;
    std::optional<Nearness> gpu_limit;
};

/// Writes one side's times into `parts`, in order. Neighbours of one name become one part, since a GPU runs some
/// layers in two dispatches.
void add_layer_times(std::vector<PartTime>& parts, std::optional<double> PartTime::* side,
                     const render::NamedTimes& layers);

/// The runs behind a median.
struct Runs {
    int count = 0;
    /// The warm-up, which is not among them: it compiles and allocates whatever is new.
    double first_ms = 0;
    double fastest_ms = 0;
    double slowest_ms = 0;
};

/// How fast a row of the tensor suite went.
struct Rates {
    /// "GB/s", "GFLOP/s" or "images/s".
    std::string unit;
    std::optional<double> cpu;
    std::optional<double> gpu;
    /// The GPU took the batch in so many parts.
    int parts = 1;
};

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
    std::optional<Runs> cpu_runs;
    std::optional<Runs> end_to_end_runs;
    /// Between the two back ends' results, in levels of 255 and in dB. Equal results have no PSNR.
    std::optional<double> max_diff;
    std::optional<double> psnr;
    std::optional<Rates> rates;
    std::vector<PartTime> steps;
    /// The dispatches for each tile, with their share of gpu_ms.
    render::NamedTimes passes;
    /// Why a side is missing.
    Warnings warnings;
    /// Empty unless they were asked for.
    io::Picture cpu_result;
    io::Picture gpu_result;
    /// Of a run from end to end.
    std::vector<Activity> timeline;
    /// For each device. measure() leaves it empty.
    std::vector<Waits> waits;

    /// On the CPU, or on the last Vulkan device.
    [[nodiscard]] std::optional<double> file_to_file_ms(render::Backend backend) const;
    /// gpu_ms, with the statistics that the CPU takes for the GPU.
    [[nodiscard]] std::optional<double> gpu_steps_ms() const;
    [[nodiscard]] std::optional<double> compute_speedup() const;
    [[nodiscard]] std::optional<double> end_to_end_speedup() const;
};

struct BenchmarkOptions {
    bool cpu = true;
    /// Whether to measure end_to_end_unpooled_ms.
    bool unpooled = true;
    /// For each figure. At least three runs are made, after a warm-up, however long they take.
    double budget_ms = 500;
    /// Of the CPU back end; all, unless given.
    std::optional<int> threads;
    std::stop_token stop;
    /// Whether each step runs by itself, unfused.
    bool steps_apart = false;
    bool keep_results = false;
    /// What each step is set against.
    BothLimits limits;

    /// For a run that is timed.
    [[nodiscard]] render::Request request(render::Backend backend, std::shared_ptr<Allocator> allocator = {}) const;
};

/// Of a row that times it.
std::string name_of(const recipe::Recipe& recipe);

/// Times a recipe at full size on the CPU and on the engine's Vulkan device, and compares the results.
Timing measure(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe,
               const BenchmarkOptions& options = {});

/// The median of what `run` returns, called as measure() calls a render.
double median_time(const std::function<double()>& run, double budget_ms);

} // namespace lorikeet::bench
