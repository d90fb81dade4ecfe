#pragma once

// Private to engine/gpu: the Vulkan objects behind its public classes.

#include "engine/gpu/adapters.hpp"
#include "engine/gpu/device.hpp"
#include "engine/gpu/error.hpp"

#include <vulkan/vulkan_raii.hpp>

#include <algorithm>
#include <array>
#include <atomic>
#include <memory>
#include <mutex>

namespace lorikeet::gpu {

/// Runs `action`, and turns Vulkan's exceptions into ours.
template <class Action>
auto translating_errors(Action action) {
    try {
        return action();
    } catch (const vk::OutOfDeviceMemoryError&) {
        throw OutOfMemory();
    } catch (const vk::OutOfHostMemoryError&) {
        throw OutOfMemory();
    } catch (const vk::DeviceLostError&) {
        throw DeviceLost();
    } catch (const vk::SystemError& error) {
        throw DeviceError(std::string("the GPU driver failed: ") + error.what());
    }
}

const vk::raii::PhysicalDevice& physical_device(const Adapter& adapter);

PFN_vkVoidFunction instance_function(const char* name);

inline bool has_extension(const std::vector<vk::ExtensionProperties>& all, std::string_view name) {
    return std::ranges::any_of(all,
                               [&](const vk::ExtensionProperties& each) { return name == each.extensionName.data(); });
}

/// The largest heap in the device's own memory. An integrated GPU may have very little of that, and any heap serves it.
std::uint32_t working_heap(const vk::PhysicalDeviceMemoryProperties& memory, AdapterKind kind);

Features find_features(const vk::raii::PhysicalDevice& physical, DeviceRecord& record);
bool takes_subgroup_size(const vk::raii::PhysicalDevice& physical);
/// With those features turned on.
vk::raii::Device create_device(const vk::raii::PhysicalDevice& physical,
                               std::span<const vk::DeviceQueueCreateInfo> queues, const Features& features);

/// The three parts of a stream. Each has a queue of its own where the device has copy engines.
enum Phase : std::uint8_t { uploading, computing, downloading, phase_count };

struct Queue {
    std::uint32_t family = 0;
    std::uint32_t index = 0;
    std::uint32_t timestamp_bits = 0;
};

/// Shared by all that is made from a device, so that a pooled image may outlive the Device itself.
struct Context {
    explicit Context(const Adapter& adapter);

    vk::PhysicalDeviceLimits limits;
    vk::PhysicalDeviceMemoryProperties memory;
    std::uint32_t heap;
    std::array<Queue, phase_count> queues;
    DeviceRecord record;
    Features features;
    /// Whether a pipeline can ask for a size of subgroup. Otherwise the device has only one.
    bool takes_subgroup_size;
    vk::raii::Device device;
    vk::raii::DescriptorSetLayout set_layout;
    vk::raii::PipelineLayout pipeline_layout;
    /// Vulkan lets one thread at a time use a queue.
    std::mutex queue_mutex;
    std::atomic<std::uint32_t> allocation_count = 0;
    std::atomic<Fault> injected_fault = Fault::none;
    std::atomic<int> injected_fault_count = 0;
};

class Buffer final : public Block {
public:
    enum class Place : std::uint8_t { device, host };

    Buffer(std::shared_ptr<Context> context, std::size_t size, Place place);
    Buffer(const Buffer&) = delete;
    Buffer& operator=(const Buffer&) = delete;
    ~Buffer() override { --context_->allocation_count; }

    /// What has to be flushed or invalidated around the device's use of these bytes. Nothing in coherent memory.
    [[nodiscard]] std::optional<vk::MappedMemoryRange> incoherent_range(std::size_t offset, std::size_t size) const;

    [[nodiscard]] std::span<std::byte> bytes() const override { return mapped_; }
    [[nodiscard]] std::size_t size() const override { return size_; }
    [[nodiscard]] vk::Buffer handle() const { return *buffer_; }
    [[nodiscard]] const Context* context() const { return context_.get(); }

private:
    std::shared_ptr<Context> context_;
    std::size_t size_;
    vk::raii::DeviceMemory memory_{nullptr};
    vk::raii::Buffer buffer_{nullptr};
    std::span<std::byte> mapped_;
    bool is_incoherent_ = false;
};

class Kernel {
public:
    Kernel(std::shared_ptr<Context> context, std::span<const std::uint32_t> spirv);

    [[nodiscard]] vk::Pipeline handle() const { return *pipeline_; }

private:
    std::shared_ptr<Context> context_;
    vk::raii::Pipeline pipeline_{nullptr};
};

} // namespace lorikeet::gpu
