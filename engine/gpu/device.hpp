#pragma once

#include "engine/core/system/memory.hpp"
#include "engine/gpu/device_record.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace lorikeet::gpu {

class Buffer;
class Kernel;
struct Context;

/// Every kernel has the same interface: binding 0 is a uniform buffer, the others are storage buffers.
constexpr std::uint32_t binding_count = 12;
constexpr std::uint32_t push_constant_bytes = 128;

struct BufferRange {
    const Buffer* buffer = nullptr;
    std::size_t offset = 0;
    std::size_t size = 0;
};

struct Limits {
    /// The most bytes that one storage binding, or one uniform binding, can span.
    std::size_t storage_range = 0;
    std::size_t uniform_range = 0;
    /// The most bytes in one buffer.
    std::size_t allocation = 0;
    std::array<std::uint32_t, 2> groups{};
    /// Bytes for each workgroup.
    std::size_t shared_memory = 0;
};

/// Which extension gives cooperative matrices with fp16 factors and fp32 sums. No device reports `emulated`: tests ask
/// for it, to run the same kernels anywhere.
enum class Matrices : std::uint8_t { none, nv, khr, emulated };

/// Of one multiplication. Each is 8 or 16.
struct MatrixShape {
    int rows = 16;
    int columns = 16;
    int depth = 16;

    bool operator==(const MatrixShape&) const = default;
};

struct Features {
    bool half_storage = false;
    /// What the device usually has, and what kernels with matrices are given, in full subgroups.
    int subgroup_size = 0;
    int team_size = 0;
    /// What the driver offers, be it right and fast or not.
    Matrices matrices = Matrices::none;
    MatrixShape shape;
};

/// Bindings start at multiples of this, the coarsest alignment that Vulkan lets a device ask for.
constexpr std::size_t binding_alignment = 256;

enum class Fault : std::uint8_t { none, out_of_memory, device_lost };

/// An open Vulkan device. Any thread may use it.
class Device {
public:
    explicit Device(Adapter adapter);

    [[nodiscard]] const Adapter& adapter() const { return adapter_; }
    [[nodiscard]] const Limits& limits() const { return limits_; }
    [[nodiscard]] const Features& features() const;
    /// Whether kernels reach host memory as quickly as any other, so that nothing needs copying.
    [[nodiscard]] bool shares_memory() const;
    /// Whether kernels may bind host memory at all. It is tried at the first call.
    bool reaches_host_memory();
    [[nodiscard]] DeviceRecord& record() const;

    [[nodiscard]] std::shared_ptr<Buffer> allocate_on_device(std::size_t size) const;
    [[nodiscard]] std::shared_ptr<Block> allocate_on_host(std::size_t size) const;

    /// Pooled host memory that this device reaches directly; ordinary memory when there is no more of that.
    [[nodiscard]] const std::shared_ptr<Allocator>& host_pool() const { return host_pool_; }
    /// The buffer behind `block`, if it is memory of this device.
    [[nodiscard]] const Buffer* buffer_of(const Block& block) const;

    /// Compiles a compute shader, or finds it already compiled.
    std::shared_ptr<const Kernel> kernel(const std::string& source);
    /// The same for many, on all threads.
    std::vector<std::shared_ptr<const Kernel>> kernels(const std::vector<std::string>& sources);

    /// Makes the next `count` submissions fail, for tests of recovery. Those of a fast path's trial are spared.
    void inject(Fault fault, int count) const;

private:
    friend class Stream;

    Adapter adapter_;
    std::shared_ptr<Context> context_;
    Limits limits_;
    std::shared_ptr<Allocator> host_pool_;
    std::mutex kernels_mutex_;
    std::map<std::string, std::shared_ptr<const Kernel>> kernels_;
};

} // namespace lorikeet::gpu
