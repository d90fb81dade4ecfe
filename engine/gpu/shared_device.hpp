#pragma once

#include "engine/core/image/image.hpp"
#include "engine/core/threads/budget.hpp"
#include "engine/gpu/stream.hpp"

#include <atomic>

namespace lorikeet::gpu {

/// For short work that needs no turn at the engine, such as a codec's. Many threads use it at once, so that one file's
/// copies overlap another's shaders. Failures are DeviceError.
class SharedDevice {
public:
    /// So many claims are granted at once. More would hold memory, and keep a preview waiting, for no gain.
    static constexpr std::size_t most_claims = 8;

    /// Claims together get up to `memory`, and a quarter of that may lie idle in the pool.
    SharedDevice(std::shared_ptr<Device> device, std::size_t memory);

    [[nodiscard]] Device& device() const { return *device_; }

    /// The device's own memory, pooled. Take it under a claim.
    [[nodiscard]] const std::shared_ptr<Allocator>& pool() const { return pool_; }
    /// All that the pool has taken from the device.
    [[nodiscard]] std::size_t bytes_held() const { return *bytes_held_; }
    [[nodiscard]] std::size_t largest_claim() const { return memory_; }
    /// Waits for so much memory. Throws Cancelled.
    [[nodiscard]] std::unique_ptr<Budget::Share> claim(std::size_t bytes, const std::stop_token& stop);

    /// Throws OutOfMemory for ordinary memory, which the host pool gives when it has no other.
    [[nodiscard]] const Buffer* buffer_of(const Block& block) const;
    /// Copies a whole picture from the pool to the device's host pool, or back.
    [[nodiscard]] Image to_host(const Image& pixels);
    [[nodiscard]] Image to_device(const Image& pixels);

    /// Returns when the work is done.
    WorkTimes run(Work work);

private:
    Image copy(const Image& pixels, Allocator& allocator, std::vector<Copy> Work::* direction);

    std::shared_ptr<Device> device_;
    std::size_t memory_;
    Budget budget_;
    std::shared_ptr<std::atomic<std::size_t>> bytes_held_ = std::make_shared<std::atomic<std::size_t>>(0);
    std::shared_ptr<Allocator> pool_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Stream>> idle_streams_;
};

} // namespace lorikeet::gpu
