// A Vulkan layer that makes lavapipe report the limits and the memory of another maker's GPU, and holds the program to
// them. LORIKEET_MOCK is "intel" or "amd". With LORIKEET_MOCK_CRASH, making a pipeline ends the program.

#include "tests/drivers/mock/host_cache.hpp"
#include "tests/drivers/mock/profiles.hpp"

#include <vulkan/vk_layer.h>

#include <csignal>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>

namespace lorikeet::mock {
namespace {

struct Allocation {
    VkMemoryType type{};
    VkDeviceSize size = 0;
    std::optional<HostCache> cache;
};

/// There is one driver below, so one set of its functions serves every device.
struct Layer {
    VkInstance instance = VK_NULL_HANDLE;
    PFN_vkGetInstanceProcAddr instance_function = nullptr;
    PFN_vkGetDeviceProcAddr device_function = nullptr;
    /// Asking for them later would start at the top of the chain again.
    std::map<std::string_view, PFN_vkVoidFunction> next;
    std::mutex mutex;
    std::map<VkDeviceMemory, Allocation> allocations;
    std::array<VkDeviceSize, VK_MAX_MEMORY_HEAPS> used{};
};

Layer& layer() {
    static auto* const only = new Layer;
    return *only;
}

#define NEXT(name) reinterpret_cast<PFN_##name>(layer().next.at(#name))
#define NEXT_OF(device, name) reinterpret_cast<PFN_##name>(layer().device_function(device, #name))

void require(bool holds, const char* complaint) {
    if (!holds) {
        std::fprintf(stderr, "mock: %s\n", complaint);
        std::abort();
    }
}

template <class Link>
Link& link_in(const void* chain, VkStructureType type) {
    const auto* link = static_cast<const Link*>(chain);
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO) {
        link = static_cast<const Link*>(link->pNext);
    }
    return const_cast<Link&>(*link); // Each layer is to advance it.
}

VkResult create_instance(const VkInstanceCreateInfo* info, const VkAllocationCallbacks* callbacks, VkInstance* made) {
    auto& link = link_in<VkLayerInstanceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    const PFN_vkGetInstanceProcAddr find = layer().instance_function = link.u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link.u.pLayerInfo = link.u.pLayerInfo->pNext;
    const VkResult result =
        reinterpret_cast<PFN_vkCreateInstance>(find(nullptr, "vkCreateInstance"))(info, callbacks, made);
    if (result == VK_SUCCESS) {
        layer().instance = *made;
        for (const char* const name :
             {"vkGetPhysicalDeviceProperties", "vkGetPhysicalDeviceProperties2", "vkGetPhysicalDeviceFeatures2"}) {
            layer().next[name] = find(*made, name);
        }
    }
    return result;
}

VkResult create_device(VkPhysicalDevice physical, const VkDeviceCreateInfo* info,
                       const VkAllocationCallbacks* callbacks, VkDevice* made) {
    auto& link = link_in<VkLayerDeviceCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    layer().device_function = link.u.pLayerInfo->pfnNextGetDeviceProcAddr;
    const auto create = reinterpret_cast<PFN_vkCreateDevice>(
        link.u.pLayerInfo->pfnNextGetInstanceProcAddr(layer().instance, "vkCreateDevice"));
    link.u.pLayerInfo = link.u.pLayerInfo->pNext;
    return create(physical, info, callbacks, made);
}

void get_properties(VkPhysicalDevice physical, VkPhysicalDeviceProperties* properties) {
    NEXT(vkGetPhysicalDeviceProperties)(physical, properties);
    profile().impose(*properties);
}

void get_properties2(VkPhysicalDevice physical, VkPhysicalDeviceProperties2* properties) {
    NEXT(vkGetPhysicalDeviceProperties2)(physical, properties);
    profile().impose(properties->properties);
    for (auto* next = static_cast<VkBaseOutStructure*>(properties->pNext); next != nullptr; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES) {
            reinterpret_cast<VkPhysicalDeviceVulkan11Properties*>(next)->subgroupSize = profile().subgroup_size;
        }
    }
}

/// Cooperative matrices need the memory model. Those of a current lavapipe would take many minutes to time.
void get_features2(VkPhysicalDevice physical, VkPhysicalDeviceFeatures2* features) {
    NEXT(vkGetPhysicalDeviceFeatures2)(physical, features);
    for (auto* next = static_cast<VkBaseOutStructure*>(features->pNext); next != nullptr; next = next->pNext) {
        if (next->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES) {
            reinterpret_cast<VkPhysicalDeviceVulkan12Features*>(next)->vulkanMemoryModel = VK_FALSE;
        }
    }
}

void get_memory(VkPhysicalDevice /*physical*/, VkPhysicalDeviceMemoryProperties* memory) {
    *memory = profile().memory;
}

void get_memory2(VkPhysicalDevice /*physical*/, VkPhysicalDeviceMemoryProperties2* memory) {
    memory->memoryProperties = profile().memory;
}

void get_requirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements* needs) {
    NEXT_OF(device, vkGetBufferMemoryRequirements)(device, buffer, needs);
    needs->memoryTypeBits = (1U << profile().memory.memoryTypeCount) - 1;
}

VkResult allocate(VkDevice device, const VkMemoryAllocateInfo* info, const VkAllocationCallbacks* callbacks,
                  VkDeviceMemory* made) {
    const std::scoped_lock lock(layer().mutex);
    const VkMemoryType type = std::span(profile().memory.memoryTypes)[info->memoryTypeIndex];
    require(type.heapIndex != profile().small_heap, "the small heap was chosen");
    VkDeviceSize& used = layer().used.at(type.heapIndex);
    if (used + info->allocationSize > std::span(profile().memory.memoryHeaps)[type.heapIndex].size) {
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    }
    VkMemoryAllocateInfo real = *info;
    real.memoryTypeIndex = 0;
    const VkResult result = NEXT_OF(device, vkAllocateMemory)(device, &real, callbacks, made);
    if (result == VK_SUCCESS) {
        used += info->allocationSize;
        layer().allocations[*made] = {type, info->allocationSize};
    }
    return result;
}

void release(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks* callbacks) {
    const std::scoped_lock lock(layer().mutex);
    if (const auto entry = layer().allocations.extract(memory)) {
        layer().used.at(entry.mapped().type.heapIndex) -= entry.mapped().size;
    }
    NEXT_OF(device, vkFreeMemory)(device, memory, callbacks);
}

VkResult map(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size, VkMemoryMapFlags flags,
             void** address) {
    const std::scoped_lock lock(layer().mutex);
    Allocation& allocation = layer().allocations.at(memory);
    require((allocation.type.propertyFlags & cached) != 0, "uncached memory was mapped");
    require(offset == 0 && size == VK_WHOLE_SIZE, "only whole mappings are imitated");
    const VkResult result = NEXT_OF(device, vkMapMemory)(device, memory, offset, size, flags, address);
    if (result == VK_SUCCESS && (allocation.type.propertyFlags & coherent) == 0) {
        *address =
            allocation.cache.emplace(std::span(static_cast<std::byte*>(*address), allocation.size), profile().atom)
                .host_view();
    }
    return result;
}

template <void (HostCache::*Action)(std::size_t, std::size_t)>
VkResult on_caches(VkDevice /*device*/, std::uint32_t count, const VkMappedMemoryRange* ranges) {
    const std::scoped_lock lock(layer().mutex);
    for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
        if (std::optional<HostCache>& cache = layer().allocations.at(range.memory).cache) {
            ((*cache).*Action)(range.offset, range.size);
        }
    }
    return VK_SUCCESS;
}

VkResult crash() {
    std::raise(SIGKILL);
    return VK_ERROR_UNKNOWN;
}

} // namespace
} // namespace lorikeet::mock

extern "C" PFN_vkVoidFunction mock_device_function(VkDevice device, const char* name) {
    using namespace lorikeet::mock;
    const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkGetDeviceProcAddr", any(mock_device_function)},
        {"vkGetBufferMemoryRequirements", any(get_requirements)},
        {"vkAllocateMemory", any(allocate)},
        {"vkFreeMemory", any(release)},
        {"vkMapMemory", any(map)},
        {"vkFlushMappedMemoryRanges", any(on_caches<&HostCache::flush>)},
        {"vkInvalidateMappedMemoryRanges", any(on_caches<&HostCache::invalidate>)},
        {std::getenv("LORIKEET_MOCK_CRASH") != nullptr ? "vkCreateComputePipelines" : "", any(crash)}};
    return own.contains(name) ? own.at(name) : layer().device_function(device, name);
}

extern "C" PFN_vkVoidFunction mock_instance_function(VkInstance instance, const char* name) {
    using namespace lorikeet::mock;
    const auto any = [](auto* function) { return reinterpret_cast<PFN_vkVoidFunction>(function); };
    const std::map<std::string_view, PFN_vkVoidFunction> own{
        {"vkGetInstanceProcAddr", any(mock_instance_function)},
        {"vkGetDeviceProcAddr", any(mock_device_function)},
        {"vkCreateInstance", any(create_instance)},
        {"vkCreateDevice", any(create_device)},
        {"vkGetPhysicalDeviceProperties", any(get_properties)},
        {"vkGetPhysicalDeviceProperties2", any(get_properties2)},
        {"vkGetPhysicalDeviceFeatures2", any(get_features2)},
        {"vkGetPhysicalDeviceMemoryProperties", any(get_memory)},
        {"vkGetPhysicalDeviceMemoryProperties2", any(get_memory2)}};
    if (own.contains(name)) {
        return own.at(name);
    }
    return layer().instance_function != nullptr ? layer().instance_function(instance, name) : nullptr;
}
