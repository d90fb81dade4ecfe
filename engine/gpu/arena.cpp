#include "engine/gpu/arena.hpp"

#include "engine/core/image/geometry.hpp"
#include "engine/gpu/device.hpp"

#include <algorithm>

namespace lorikeet::gpu {

ArenaLayout lay_out_arena(const std::vector<Lifetime>& lifetimes) {
    ArenaLayout layout;
    std::vector<std::pair<std::size_t, std::size_t>> taken;
    for (const Lifetime& next : lifetimes) {
        taken.clear();
        for (std::size_t i = 0; i < layout.offsets.size(); ++i) {
            if (lifetimes[i].first <= next.last && next.first <= lifetimes[i].last) {
                taken.emplace_back(layout.offsets[i], layout.offsets[i] + lifetimes[i].size);
            }
        }
        std::ranges::sort(taken);
        std::size_t offset = 0;
        for (const auto& [begin, end] : taken) {
            if (offset + next.size <= begin) {
                break;
            }
            offset = std::max(offset, round_up(end, binding_alignment));
        }
        layout.offsets.push_back(offset);
        layout.size = std::max(layout.size, offset + next.size);
    }
    return layout;
}

} // namespace lorikeet::gpu
