#include "engine/gpu/device.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/gpu/compiler.hpp"
#include "engine/gpu/khr_matrices.hpp"
#include "engine/gpu/stream.hpp"
#include "engine/gpu/vulkan.hpp"

#include <algorithm>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>

namespace lorikeet::gpu {
namespace {

std::array<Queue, phase_count> choose_queues(const vk::raii::PhysicalDevice& physical) {
    using enum vk::QueueFlagBits;
    const std::vector<vk::QueueFamilyProperties> families = physical.getQueueFamilyProperties();
    const auto find = [&](vk::QueueFlags wanted, vk::QueueFlags unwanted) -> std::optional<Queue> {
        for (std::uint32_t i = 0; i < families.size(); ++i) {
            if ((families[i].queueFlags & wanted) == wanted && !(families[i].queueFlags & unwanted)) {
                return Queue{.family = i, .timestamp_bits = families[i].timestampValidBits};
            }
        }
        return std::nullopt;
    };
    // On a queue that can also draw, NVIDIA's multiprocessors have room for only one workgroup with a large tile.
    std::optional<Queue> compute = find(eCompute, eGraphics);
    if (!compute || compute->timestamp_bits == 0) {
        compute = find(eCompute, {});
    }
    if (!compute) {
        throw DeviceError("the device cannot run compute shaders");
    }
    std::array<Queue, phase_count> queues{*compute, *compute, *compute};
    // Families that only copy are the copy engines, which run beside the shaders and beside each other.
    const std::optional<Queue> copy = find(eTransfer, ~(eTransfer | eSparseBinding | eProtected));
    if (copy && copy->timestamp_bits > 0) {
        queues[uploading] = *copy;
        if (families[copy->family].queueCount > 1) {
            queues[downloading] = *copy;
            queues[downloading].index = 1;
        }
    }
    return queues;
}

vk::raii::Device open_device(const vk::raii::PhysicalDevice& physical, const std::array<Queue, phase_count>& queues,
                             const Features& features) {
    const vk::PhysicalDeviceLimits limits = physical.getProperties().limits;
    if (limits.maxPerStageDescriptorStorageBuffers < binding_count - 1) {
        throw DeviceError("the device binds too few buffers at once");
    }
    // Vulkan promises half of each, but every desktop GPU has this much.
    if (std::min(limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]) < 256 ||
        limits.maxComputeSharedMemorySize < 32'768) {
        throw DeviceError("the device's workgroups are too small");
    }
    std::map<std::uint32_t, std::uint32_t> counts;
    for (const Queue& queue : queues) {
        counts[queue.family] = std::max(counts[queue.family], queue.index + 1);
    }
    const std::array priorities{0.5F, 0.5F};
    std::vector<vk::DeviceQueueCreateInfo> queue_infos;
    queue_infos.reserve(counts.size());
    for (const auto& [family, count] : counts) {
        queue_infos.emplace_back(vk::DeviceQueueCreateFlags{}, family, count, priorities.data());
    }
    return create_device(physical, queue_infos, features);
}

vk::raii::DescriptorSetLayout make_set_layout(const vk::raii::Device& device) {
    std::array<vk::DescriptorSetLayoutBinding, binding_count> bindings;
    for (std::uint32_t i = 0; i < binding_count; ++i) {
        const auto type = i == 0 ? vk::DescriptorType::eUniformBuffer : vk::DescriptorType::eStorageBuffer;
        bindings.at(i) = vk::DescriptorSetLayoutBinding(i, type, 1, vk::ShaderStageFlagBits::eCompute);
    }
    return {device, vk::DescriptorSetLayoutCreateInfo({}, bindings)};
}

vk::raii::PipelineLayout make_pipeline_layout(const vk::raii::Device& device, vk::DescriptorSetLayout set_layout) {
    const vk::PushConstantRange push(vk::ShaderStageFlagBits::eCompute, 0, push_constant_bytes);
    return {device, vk::PipelineLayoutCreateInfo({}, set_layout, push)};
}

Limits read_limits(const vk::raii::PhysicalDevice& physical) {
    const auto chain = physical.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceVulkan11Properties>();
    const vk::PhysicalDeviceLimits& limits = chain.get<vk::PhysicalDeviceProperties2>().properties.limits;
    return {
        .storage_range = limits.maxStorageBufferRange,
        .uniform_range = limits.maxUniformBufferRange,
        .allocation = chain.get<vk::PhysicalDeviceVulkan11Properties>().maxMemoryAllocationSize,
        .groups = {limits.maxComputeWorkGroupCount[0], limits.maxComputeWorkGroupCount[1]},
        .shared_memory = limits.maxComputeSharedMemorySize,
    };
}

class HostAllocator final : public Allocator {
public:
    HostAllocator(std::shared_ptr<Context> context, std::size_t largest)
        : context_(std::move(context)), largest_(largest) {}

    std::shared_ptr<Block> allocate(std::size_t size) override {
        if (size > largest_) {
            return heap()->allocate(size);
        }
        try {
            return std::make_shared<Buffer>(context_, size, Buffer::Place::host);
        } catch (const DeviceError&) {
            return heap()->allocate(size);
        }
    }

private:
    std::shared_ptr<Context> context_;
    std::size_t largest_;
};

} // namespace

Context::Context(const Adapter& adapter)
    : limits(physical_device(adapter).getProperties().limits), memory(physical_device(adapter).getMemoryProperties()),
      heap(working_heap(memory, adapter.kind)), queues(choose_queues(physical_device(adapter))), record(adapter),
      features(find_features(physical_device(adapter), record)),
      takes_subgroup_size(gpu::takes_subgroup_size(physical_device(adapter))),
      device(open_device(physical_device(adapter), queues, features)), set_layout(make_set_layout(device)),
      pipeline_layout(make_pipeline_layout(device, *set_layout)) {}

Kernel::Kernel(std::shared_ptr<Context> context, std::span<const std::uint32_t> spirv) : context_(std::move(context)) {
    translating_errors([&] {
        const vk::raii::ShaderModule shader(context_->device, {{}, spirv.size_bytes(), spirv.data()});
        vk::PipelineShaderStageCreateInfo stage({}, vk::ShaderStageFlagBits::eCompute, *shader, "main");
        const vk::PipelineShaderStageRequiredSubgroupSizeCreateInfo team(std::uint32_t(context_->features.team_size));
        if (uses_matrices(spirv)) {
            stage.setFlags(vk::PipelineShaderStageCreateFlagBits::eRequireFullSubgroups)
                .setPNext(context_->takes_subgroup_size ? &team : nullptr);
        }
        pipeline_ = vk::raii::Pipeline(context_->device, nullptr,
                                       vk::ComputePipelineCreateInfo({}, stage, *context_->pipeline_layout));
    });
}

Device::Device(Adapter adapter)
    : adapter_(std::move(adapter)), context_(translating_errors([&] { return std::make_shared<Context>(adapter_); })),
      limits_(read_limits(physical_device(adapter_))),
      host_pool_(make_pool(std::make_shared<HostAllocator>(context_, limits_.allocation), 512 * mebibyte)) {}

bool Device::shares_memory() const {
    return adapter_.kind == AdapterKind::integrated || adapter_.software();
}

bool Device::reaches_host_memory() {
    return record().allows("kernels in host memory", [this] {
        constexpr std::uint32_t count = 4096;
        const std::shared_ptr<Block> block = allocate_on_host(count * sizeof(std::uint32_t));
        const std::span numbers(reinterpret_cast<std::uint32_t*>(block->bytes().data()), count);
        std::iota(numbers.begin(), numbers.end(), 0);
        Dispatch doubling{.kernel = kernel(R"(
            layout(local_size_x = 64) in;
            layout(binding = 1) buffer Numbers { uint numbers[]; };
            void main() { numbers[gl_GlobalInvocationID.x] *= 2; })"),
                          .groups = {count / 64, 1}};
        doubling.bindings[1] = {buffer_of(*block), 0, block->size()};
        Stream stream(*this);
        stream.submit({.dispatches = {doubling}});
        stream.wait();
        return std::ranges::all_of(numbers, [&](const std::uint32_t& n) { return n == 2 * (&n - numbers.data()); });
    });
}

DeviceRecord& Device::record() const {
    return context_->record;
}

std::shared_ptr<Buffer> Device::allocate_on_device(std::size_t size) const {
    return std::make_shared<Buffer>(context_, size, Buffer::Place::device);
}

std::shared_ptr<Block> Device::allocate_on_host(std::size_t size) const {
    return std::make_shared<Buffer>(context_, size, Buffer::Place::host);
}

const Buffer* Device::buffer_of(const Block& block) const {
    const auto* const buffer = dynamic_cast<const Buffer*>(&block);
    return buffer != nullptr && buffer->context() == context_.get() ? buffer : nullptr;
}

const Features& Device::features() const {
    return context_->features;
}

std::shared_ptr<const Kernel> Device::kernel(const std::string& source) {
    return kernels({source}).front();
}

std::vector<std::shared_ptr<const Kernel>> Device::kernels(const std::vector<std::string>& sources) {
    // Only many networks, or a long run of edits to a user's kernel, get here; the disk cache makes starting over
    // cheap.
    constexpr std::size_t most_kernels = 1024;
    const std::scoped_lock alone(kernels_mutex_);
    if (kernels_.size() >= most_kernels) {
        kernels_.clear();
    }
    std::set<std::string> missing;
    std::ranges::copy_if(sources, std::inserter(missing, missing.end()),
                         [&](const std::string& source) { return !kernels_.contains(source); });
    const std::vector listed(missing.begin(), missing.end());
    std::mutex mutex;
    parallel_for(int(listed.size()), [&](int i) {
        auto compiled = std::make_shared<const Kernel>(context_, compile_cached(listed[i], platform::cache_folder()));
        const std::scoped_lock lock(mutex);
        kernels_.emplace(listed[i], std::move(compiled));
    });
    std::vector<std::shared_ptr<const Kernel>> found;
    found.reserve(sources.size());
    for (const std::string& source : sources) {
        found.push_back(kernels_.at(source));
    }
    return found;
}

void Device::inject(Fault fault, int count) const {
    context_->injected_fault = fault;
    context_->injected_fault_count = count;
}

} // namespace lorikeet::gpu
