#pragma once

#include <vulkan/vulkan_core.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string_view>

namespace lorikeet::mock {

constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags visible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags coherent = VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryPropertyFlags cached = VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
constexpr VkDeviceSize mebibyte = 1 << 20;

struct Profile {
    std::string_view name;
    std::uint32_t vendor = 0;
    VkPhysicalDeviceType kind{};
    std::uint32_t subgroup_size = 0;
    std::uint32_t invocations = 0;
    VkDeviceSize atom = 0;
    VkPhysicalDeviceMemoryProperties memory{};
    /// One that is too small to work in.
    std::uint32_t small_heap = VK_MAX_MEMORY_HEAPS;

    void impose(VkPhysicalDeviceProperties& properties) const {
        std::span(properties.deviceName)[name.copy(std::data(properties.deviceName), name.size())] = 0;
        properties.vendorID = vendor;
        properties.deviceType = kind;
        VkPhysicalDeviceLimits& limits = properties.limits;
        limits.maxComputeSharedMemorySize = 32'768;
        limits.maxComputeWorkGroupInvocations = invocations;
        limits.maxMemoryAllocationCount = 4096;
        limits.nonCoherentAtomSize = atom;
        limits.minStorageBufferOffsetAlignment = limits.minUniformBufferOffsetAlignment = 64;
    }
};

/// After Meteor Lake, where no memory is both cached and coherent, with the small workgroups of older chips.
inline const Profile intel{.name = "Intel-like mock",
                           .vendor = 0x8086,
                           .kind = VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU,
                           .subgroup_size = 32,
                           .invocations = 256,
                           .atom = 64,
                           .memory = {.memoryTypeCount = 4,
                                      .memoryTypes = {{local | VK_MEMORY_PROPERTY_PROTECTED_BIT, 0},
                                                      {local, 0},
                                                      {local | visible | coherent, 0},
                                                      {local | visible | cached, 0}},
                                      .memoryHeapCount = 1,
                                      .memoryHeaps = {{2048 * mebibyte, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}}};

/// A small card, of whose memory the host sees only 256 MiB.
inline const Profile amd{.name = "AMD-like mock",
                         .vendor = 0x1002,
                         .kind = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU,
                         .subgroup_size = 64,
                         .invocations = 1024,
                         .atom = 128,
                         .memory = {.memoryTypeCount = 4,
                                    .memoryTypes = {{local | visible | coherent, 2},
                                                    {local, 0},
                                                    {visible | coherent, 1},
                                                    {visible | coherent | cached, 1}},
                                    .memoryHeapCount = 3,
                                    .memoryHeaps = {{768 * mebibyte, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT},
                                                    {3072 * mebibyte, 0},
                                                    {256 * mebibyte, VK_MEMORY_HEAP_DEVICE_LOCAL_BIT}}},
                         .small_heap = 2};

inline const Profile& profile() {
    const char* const wanted = std::getenv("LORIKEET_MOCK");
    return wanted != nullptr && std::string_view(wanted) == "amd" ? amd : intel;
}

} // namespace lorikeet::mock
