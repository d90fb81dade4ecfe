#include "engine/gpu/adapters.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/system/fork_guard.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/gpu/vulkan.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <optional>

namespace lorikeet::gpu {
namespace {

VKAPI_ATTR VkBool32 VKAPI_CALL abort_on_message(VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/,
                                                VkDebugUtilsMessageTypeFlagsEXT /*type*/,
                                                const VkDebugUtilsMessengerCallbackDataEXT* data, void* /*user*/) {
    fmt::print(stderr, "Vulkan validation: {}\n", data->pMessage);
    std::abort();
}

AdapterKind kind_of(vk::PhysicalDeviceType type) {
    switch (type) {
    case vk::PhysicalDeviceType::eDiscreteGpu:
        return AdapterKind::discrete;
    case vk::PhysicalDeviceType::eIntegratedGpu:
        return AdapterKind::integrated;
    case vk::PhysicalDeviceType::eCpu:
        return AdapterKind::software;
    default:
        return AdapterKind::other;
    }
}

Adapter describe_adapter(const vk::raii::PhysicalDevice& device, int index) {
    const auto chain = device.getProperties2<vk::PhysicalDeviceProperties2, vk::PhysicalDeviceDriverProperties>();
    const vk::PhysicalDeviceProperties& properties = chain.get<vk::PhysicalDeviceProperties2>().properties;
    const auto& driver = chain.get<vk::PhysicalDeviceDriverProperties>();
    Adapter adapter{
        .index = index,
        .name = properties.deviceName.data(),
        .kind = kind_of(properties.deviceType),
        .driver = fmt::format("{} {}", driver.driverName.data(), driver.driverInfo.data()),
        .vulkan_version = fmt::format("{}.{}", VK_API_VERSION_MAJOR(properties.apiVersion),
                                      VK_API_VERSION_MINOR(properties.apiVersion)),
    };
    const vk::PhysicalDeviceMemoryProperties memory = device.getMemoryProperties();
    adapter.memory = memory.memoryHeaps.at(working_heap(memory, adapter.kind)).size;
    adapter.identity = fmt::format("{:x} {:x} {:x} {} {}", properties.vendorID, properties.deviceID,
                                   properties.driverVersion, adapter.name, adapter.driver);
    return adapter;
}

class Instance {
public:
    Instance() {
        const Stopwatch watch;
        try {
            loader_.emplace();
        } catch (const std::runtime_error&) {
            adapters_.problem = "the Vulkan loader is not installed (on Debian and Ubuntu: libvulkan1)";
            return;
        }
        constexpr const char* no_driver = "no Vulkan driver found a device (install your GPU's driver, or on Debian "
                                          "and Ubuntu mesa-vulkan-drivers)";
        try {
            create(*loader_);
            const bool too_old = enumerate();
            adapters_.loading_ms = watch.milliseconds();
            if (adapters_.usable.empty()) {
                adapters_.problem = too_old ? "no device supports Vulkan 1.2; a newer driver may" : no_driver;
            }
        } catch (const vk::IncompatibleDriverError&) {
            adapters_.problem = no_driver;
        } catch (const vk::SystemError& error) {
            adapters_.problem = fmt::format("Vulkan did not start ({})", error.what());
        }
    }

    [[nodiscard]] const Adapters& adapters() const { return fork_guard_.is_in_child() ? in_fork_ : adapters_; }
    [[nodiscard]] PFN_vkVoidFunction function(const char* name) const { return instance_.getProcAddr(name); }
    [[nodiscard]] const vk::raii::PhysicalDevice& device(int index) const { return devices_.at(std::size_t(index)); }

private:
    void create(const vk::raii::Context& loader) {
        const vk::ApplicationInfo application("Lorikeet", 0, "Lorikeet", 0, VK_API_VERSION_1_2);
        vk::InstanceCreateInfo info({}, &application);
        std::vector<const char*> extensions;
        // Without it, drivers that run on top of another interface, such as MoltenVK, are not listed.
        if (has_extension(loader.enumerateInstanceExtensionProperties(),
                          VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
            extensions.push_back(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
            info.setFlags(vk::InstanceCreateFlagBits::eEnumeratePortabilityKHR);
        }
        if (!platform::environment("LORIKEET_VALIDATE")) {
            instance_ = vk::raii::Instance(loader, info.setPEnabledExtensionNames(extensions));
            return;
        }
        const std::array layers{"VK_LAYER_KHRONOS_validation"};
        extensions.insert(extensions.end(),
                          {VK_EXT_DEBUG_UTILS_EXTENSION_NAME, VK_EXT_VALIDATION_FEATURES_EXTENSION_NAME});
        const std::array checks{vk::ValidationFeatureEnableEXT::eSynchronizationValidation};
        const vk::ValidationFeaturesEXT features(checks);
        info.setPEnabledLayerNames(layers).setPEnabledExtensionNames(extensions).setPNext(&features);
        instance_ = vk::raii::Instance(loader, info);
        const VkDebugUtilsMessengerCreateInfoEXT messenger{
            .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
            .messageSeverity =
                VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
            .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
            .pfnUserCallback = abort_on_message,
        };
        messenger_ = vk::raii::DebugUtilsMessengerEXT(instance_, messenger);
    }

    /// Returns whether a device was passed over for its age.
    bool enumerate() {
        bool too_old = false;
        for (vk::raii::PhysicalDevice& device : vk::raii::PhysicalDevices(instance_)) {
            if (device.getProperties().apiVersion < VK_API_VERSION_1_2) {
                too_old = true;
                continue;
            }
            adapters_.usable.push_back(describe_adapter(device, int(devices_.size())));
            devices_.push_back(std::move(device));
        }
        return too_old;
    }

    std::optional<vk::raii::Context> loader_;
    vk::raii::Instance instance_{nullptr};
    vk::raii::DebugUtilsMessengerEXT messenger_{nullptr};
    std::vector<vk::raii::PhysicalDevice> devices_;
    Adapters adapters_;
    /// A driver's threads and mappings do not survive a fork, and it cannot be loaded a second time.
    ForkGuard fork_guard_;
    Adapters in_fork_{.problem = ForkGuard::explanation("Vulkan"), .is_lost_in_fork = true};
};

std::atomic<bool> is_loaded = false;

const Instance& instance() {
    // Never destroyed: at exit, drivers and layers run their own destructors in no order that we could follow.
    static const Instance* const only = new Instance;
    is_loaded = true;
    return *only;
}

} // namespace

const Adapters& adapters() {
    return instance().adapters();
}

bool is_lost_in_fork() {
    return is_loaded && adapters().is_lost_in_fork;
}

PFN_vkVoidFunction instance_function(const char* name) {
    return instance().function(name);
}

const vk::raii::PhysicalDevice& physical_device(const Adapter& adapter) {
    return instance().device(adapter.index);
}

} // namespace lorikeet::gpu
