#pragma once

#include "engine/recipe/step.hpp"

namespace lorikeet::render {

/// What steps will take between a whole source and their result, by their plan.
struct Demand {
    /// About the most, on the host.
    std::size_t memory = 0;
    /// In rough operations, as Plan::work() counts them, and with the networks.
    double work = 0;
    /// Whether some step exists only as a shader.
    bool needs_vulkan = false;
    /// Whether a network runs, be it only for a mask.
    bool runs_network = false;
    /// Whether it gains anything from a source that is known to be opaque.
    bool weighs_alpha = true;
};

Demand demand_of(const recipe::Recipe& recipe, Size source, Depth depth, bool is_raw = false);

} // namespace lorikeet::render
