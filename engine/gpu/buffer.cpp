#include "engine/core/image/geometry.hpp"
#include "engine/gpu/vulkan.hpp"

#include <set>

namespace lorikeet::gpu {
namespace {

using enum vk::MemoryPropertyFlagBits;

/// More is better, and zero will not do.
int merit(const Context& context, const vk::MemoryType& type, Buffer::Place place) {
    const auto has = [&](vk::MemoryPropertyFlags flags) { return int(bool(type.propertyFlags & flags)); };
    // The others need features that are not turned on.
    if (type.propertyFlags & ~(eDeviceLocal | eHostVisible | eHostCoherent | eHostCached)) {
        return 0;
    }
    const int is_in_working_heap = int(type.heapIndex == context.heap);
    if (place == Buffer::Place::device) {
        return 1 + 8 * is_in_working_heap + 4 * has(eDeviceLocal) + 2 * (1 - has(eHostVisible)) +
               (1 - has(eHostCached));
    }
    // The processor reads uncached memory many times more slowly, so being cached counts for more than being coherent.
    return has(eHostVisible) * (1 + 4 * has(eHostCached) + 2 * has(eHostCoherent) + (1 - has(eDeviceLocal)));
}

std::uint32_t choose_memory_type(const Context& context, std::uint32_t allowed, Buffer::Place place) {
    std::vector<int> merits(context.memory.memoryTypeCount);
    for (std::uint32_t type = 0; type < merits.size(); ++type) {
        merits[type] = (allowed >> type & 1U) != 0 ? merit(context, context.memory.memoryTypes.at(type), place) : 0;
    }
    const auto best = std::ranges::max_element(merits);
    if (*best == 0) {
        throw DeviceError("the GPU has no suitable kind of memory");
    }
    return std::uint32_t(best - merits.begin());
}

} // namespace

std::uint32_t working_heap(const vk::PhysicalDeviceMemoryProperties& memory, AdapterKind kind) {
    const std::span heaps(memory.memoryHeaps.data(), memory.memoryHeapCount);
    const auto worth = [&](const vk::MemoryHeap& each) {
        const vk::DeviceSize of_the_host = kind == AdapterKind::integrated ? each.size / 4 : 0;
        return each.flags & vk::MemoryHeapFlagBits::eDeviceLocal ? each.size : of_the_host;
    };
    return std::uint32_t(std::ranges::max_element(heaps, {}, worth) - heaps.begin());
}

Buffer::Buffer(std::shared_ptr<Context> context, std::size_t size, Place place)
    : context_(std::move(context)), size_(size) {
    translating_errors([&] {
        using enum vk::BufferUsageFlagBits;
        vk::BufferCreateInfo info({}, size, eStorageBuffer | eUniformBuffer | eTransferSrc | eTransferDst);
        std::set<std::uint32_t> distinct;
        for (const Queue& queue : context_->queues) {
            distinct.insert(queue.family);
        }
        const std::vector families(distinct.begin(), distinct.end());
        if (families.size() > 1) {
            info.setSharingMode(vk::SharingMode::eConcurrent).setQueueFamilyIndices(families);
        }
        buffer_ = vk::raii::Buffer(context_->device, info);
        const vk::MemoryRequirements needs = buffer_.getMemoryRequirements();
        const std::uint32_t index = choose_memory_type(*context_, needs.memoryTypeBits, place);
        const vk::MemoryType& type = context_->memory.memoryTypes.at(index);
        const vk::DeviceSize padded = round_up(needs.size, context_->limits.nonCoherentAtomSize);
        // Past either limit, a driver need not fail gracefully. Other threads may be allocating too.
        if (padded > context_->memory.memoryHeaps.at(type.heapIndex).size ||
            context_->allocation_count + 256 > context_->limits.maxMemoryAllocationCount) {
            throw OutOfMemory();
        }
        memory_ = vk::raii::DeviceMemory(context_->device, vk::MemoryAllocateInfo(padded, index));
        buffer_.bindMemory(*memory_, 0);
        if (place == Place::host) {
            mapped_ = {static_cast<std::byte*>(memory_.mapMemory(0, VK_WHOLE_SIZE)), size};
            is_incoherent_ = !(type.propertyFlags & eHostCoherent);
        }
    });
    ++context_->allocation_count;
}

std::optional<vk::MappedMemoryRange> Buffer::incoherent_range(std::size_t offset, std::size_t size) const {
    if (!is_incoherent_) {
        return std::nullopt;
    }
    const vk::DeviceSize atom = context_->limits.nonCoherentAtomSize;
    const vk::DeviceSize start = offset / atom * atom;
    return vk::MappedMemoryRange(*memory_, start, round_up<vk::DeviceSize>(offset + size, atom) - start);
}

} // namespace lorikeet::gpu
