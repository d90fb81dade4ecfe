#pragma once

#include "engine/gpu/stream.hpp"

#include <algorithm>
#include <string>
#include <vector>

namespace lorikeet::render {

using NamedTimes = std::vector<std::pair<std::string, double>>;

/// Of a plan, summed over its tiles. A GPU's are by its own clock; the CPU has only those of passes and layers.
struct PlanTimes {
    double upload_ms = 0;
    std::vector<double> pass_ms;
    /// For each pass, the layers of its network if they were timed.
    std::vector<NamedTimes> layer_ms;
    double download_ms = 0;
    int tiles = 0;
    /// The most device memory that one tile used.
    std::size_t tile_bytes = 0;
    /// A GPU's, in order.
    std::vector<gpu::WorkTimes> submissions;

    static PlanTimes of_passes(std::size_t count) {
        return {.pass_ms = std::vector<double>(count), .layer_ms = std::vector<NamedTimes>(count)};
    }

    void add_layer(std::size_t pass, std::size_t layer, const std::string& name, double milliseconds) {
        NamedTimes& layers = layer_ms[pass];
        layers.resize(std::max(layers.size(), layer + 1), {name, 0});
        layers[layer].second += milliseconds;
    }
};

} // namespace lorikeet::render
