#pragma once

#include "engine/render/engine.hpp"

/// How fast a device can go at all, and how near a step comes to that.
namespace lorikeet::bench {

struct BenchmarkOptions;

/// In thousand millions a second.
struct Limits {
    /// Read and written by a large copy.
    double bytes = 0;
    /// In fp32.
    double flops = 0;
    /// Of wide convolutions at the engine's precision, where that is more.
    double network_flops = 0;
};

struct BothLimits {
    std::optional<Limits> cpu;
    std::optional<Limits> gpu;
};

/// Of the sides that measure() would time. It takes about a second.
BothLimits measure_limits(render::Engine& engine, const BenchmarkOptions& options, bool with_networks);

struct Nearness {
    /// Of the two limits, the one that asks for more time.
    bool is_memory = true;
    /// That time over the step's, up to 1.
    double share = 0;
};

/// Nothing for work that was not counted.
std::optional<Nearness> nearness(const render::Effort& effort, double milliseconds,
                                 const std::optional<Limits>& limits);

/// To follow a time: ", 70% of memory limit". Empty for nothing.
std::string nearness_text(const std::optional<Nearness>& nearness);

} // namespace lorikeet::bench
