#pragma once

#include "engine/gpu/arena.hpp"
#include "engine/gpu/scheduler.hpp"
#include "engine/render/gpu_program.hpp"
#include "engine/render/task.hpp"

namespace lorikeet::render {

/// Where the surfaces of one tile lie on the device, and the work that fills them.
class GpuTile {
public:
    /// `in_place`: shaders read and write host memory themselves.
    GpuTile(const Task& task, const GpuProgram& program, const Rect& rect, bool in_place);

    [[nodiscard]] std::size_t device_bytes() const { return arena_.size; }
    /// Whether the device's bindings and dispatches are large enough.
    [[nodiscard]] bool within(const gpu::Limits& limits) const;
    /// The pixels that cross the bus in the busier direction.
    [[nodiscard]] std::int64_t transferred_pixels() const;

    /// Starts the tile. If `send_constants` is false, the slot's arena must hold them already.
    void submit(gpu::Scheduler& scheduler, gpu::Slot& slot, std::span<const std::shared_ptr<const gpu::Kernel>> kernels,
                bool send_constants);
    /// Waits for it, and puts its pixels in the task's output.
    gpu::WorkTimes collect(gpu::Slot& slot) const;

private:
    [[nodiscard]] Depth depth_of(std::size_t surface) const;
    [[nodiscard]] std::size_t bytes_of(std::size_t surface) const;
    [[nodiscard]] std::array<std::uint32_t, 2> groups_of(std::size_t pass) const;

    const Task& task_;
    const GpuProgram& program_;
    bool in_place_;
    std::vector<Rect> regions_;
    /// The constants first, then each surface.
    gpu::ArenaLayout arena_;
    /// Where the result arrives if the device cannot reach the output itself.
    Image staged_output_;
};

} // namespace lorikeet::render
