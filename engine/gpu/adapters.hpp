#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lorikeet::gpu {

/// Best first.
enum class AdapterKind : std::uint8_t { discrete, integrated, other, software };

/// A Vulkan device that could be opened.
struct Adapter {
    int index = 0;
    std::string name;
    AdapterKind kind = AdapterKind::other;
    std::string driver;
    std::string vulkan_version;
    /// Of the heap that work is done in.
    std::uint64_t memory = 0;
    /// Differs between models, and between versions of a driver.
    std::string identity;

    [[nodiscard]] bool software() const { return kind == AdapterKind::software; }
    /// The name, with a note if it is no real GPU.
    [[nodiscard]] std::string label() const { return software() ? name + " (software)" : name; }
};

/// In rough operations. Windows resets a GPU that is busy for two seconds, and a slow one of each kind does this much
/// in half of one. Nothing resets a software device, but a preview has to wait for its tile.
inline double most_work_at_once(const Adapter& adapter) {
    if (adapter.software()) {
        return 2e8;
    }
    return adapter.kind == AdapterKind::discrete ? 4e11 : 4e10;
}

struct Adapters {
    std::vector<Adapter> usable;
    /// Why there are none, if so.
    std::string problem;
    /// The time that Vulkan took to load and to list them.
    double loading_ms = 0;
    bool is_lost_in_fork = false;
};

/// Loads Vulkan on the first call. A missing loader or driver is a `problem`, not an exception.
const Adapters& adapters();
/// As adapters() would say, without loading anything.
bool is_lost_in_fork();

} // namespace lorikeet::gpu
