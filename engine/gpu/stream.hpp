#pragma once

#include "engine/gpu/device.hpp"

#include <array>
#include <memory>
#include <span>
#include <vector>

namespace lorikeet::gpu {

struct Copy {
    BufferRange from;
    const Buffer* to = nullptr;
    std::size_t to_offset = 0;
};

struct Dispatch {
    std::shared_ptr<const Kernel> kernel;
    /// Those that the kernel does not use may stay empty.
    std::array<BufferRange, binding_count> bindings;
    std::array<std::int32_t, push_constant_bytes / 4> push_constants{};
    std::array<std::uint32_t, 2> groups{1, 1};
};

/// Uploads, then dispatches in order, then downloads. A dispatch sees what all before it wrote, on any stream.
struct Work {
    std::vector<Copy> uploads;
    std::vector<Dispatch> dispatches;
    std::vector<Copy> downloads;
    /// Leaves the copy engines out. For small copies, handing over to them takes longer than it saves.
    bool one_queue = false;
    /// Without this, WorkTimes has one time for all the dispatches.
    bool time_each = true;
    /// Set to zero before the first dispatch. Offsets and sizes are multiples of 4.
    std::vector<BufferRange> zeroed;
};

/// By the GPU's own clock.
struct WorkTimes {
    double upload_ms = 0;
    std::vector<double> dispatch_ms;
    double download_ms = 0;
    /// When the uploads, the dispatches and the downloads began. Vulkan lets each queue count from a moment of its own.
    std::array<double, 3> began_ms{};
};

/// Runs one piece of work at a time. With several streams on a device, the copies of one overlap the dispatches of
/// another. Each may be used by a thread of its own.
class Stream {
public:
    explicit Stream(const Device& device);
    Stream(const Stream&) = delete;
    Stream& operator=(const Stream&) = delete;
    /// Waits for work in flight.
    ~Stream();

    /// The buffers must stay alive until wait() returns.
    void submit(Work work);
    /// Runs the last work again, without recording its commands again.
    void repeat();
    WorkTimes wait();

private:
    class Commands;
    std::unique_ptr<Commands> commands_;
};

} // namespace lorikeet::gpu
