#pragma once

#include "engine/bench/benchmark.hpp"

/// One setting swept on both back ends, recorded so that it can be replayed side by side.
namespace lorikeet::bench {

struct Sweep {
    std::size_t step = 0;
    std::string param;
    double from = 0;
    double to = 0;
};

/// The settings worth racing: each from its neutral value to the one that it has, or else over its range.
std::vector<Sweep> sweeps_of(const recipe::Recipe& recipe);

struct Racer {
    /// The wall time of frames at full size, from all over the sweep.
    std::vector<double> frame_ms;
    /// This back end's half of the results along the sweep, reduced and in sRGB. The CPU has the left.
    std::vector<Image> pictures;

    [[nodiscard]] double frames_a_second() const;

    /// Of a replay that has run for `elapsed_ms`: the frames finished, and when the last of them was begun.
    struct Progress {
        std::int64_t frames = 0;
        double begun_ms = 0;
    };
    [[nodiscard]] Progress after(double elapsed_ms) const;
};

struct Race {
    Racer cpu;
    Racer gpu;
};

/// The two take turns, so that neither slows the other. The pictures fit `picture_size`. Throws gpu::DeviceError if
/// there is no Vulkan device.
Race record_race(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe, const Sweep& sweep,
                 Size picture_size, const BenchmarkOptions& options);

} // namespace lorikeet::bench
