#pragma once

#include <cstddef>
#include <vector>

namespace lorikeet::gpu {

/// Memory that is needed from one moment to another, both included.
struct Lifetime {
    std::size_t size = 0;
    int first = 0;
    int last = 0;
};

struct ArenaLayout {
    /// One for each lifetime, aligned for binding.
    std::vector<std::size_t> offsets;
    std::size_t size = 0;
};

/// Places everything in one buffer, where what is never needed at the same moment shares bytes.
ArenaLayout lay_out_arena(const std::vector<Lifetime>& lifetimes);

} // namespace lorikeet::gpu
