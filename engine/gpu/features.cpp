#include "engine/gpu/vulkan.hpp"

namespace lorikeet::gpu {
namespace {

/// Debian 12's headers are older than VK_KHR_cooperative_matrix, and count the other extension as provisional.
constexpr const char* khr_matrices_name = "VK_KHR_cooperative_matrix";
constexpr const char* portability_subset_name = "VK_KHR_portability_subset";

struct KhrMatrixFeatures {
    std::int32_t type = 1'000'506'000;
    void* next = nullptr;
    vk::Bool32 cooperative_matrix = VK_FALSE;
    vk::Bool32 robust_buffer_access = VK_FALSE;
};

/// The numbers of component types and scopes are those of NVIDIA's extension.
struct KhrMatrixProperties {
    std::int32_t type = 1'000'506'001;
    void* next = nullptr;
    std::array<std::uint32_t, 3> sizes{};
    std::array<std::int32_t, 4> components{};
    vk::Bool32 saturates = VK_FALSE;
    std::int32_t scope = 0;
};
constexpr std::array<std::int32_t, 4> halves_into_singles{0, 0, 1, 1};
constexpr std::int32_t subgroup_scope = 3;

bool offers(const vk::raii::PhysicalDevice& physical, std::string_view extension) {
    return has_extension(physical.enumerateDeviceExtensionProperties(), extension);
}

template <class Properties>
Properties properties_of(const vk::raii::PhysicalDevice& physical) {
    return physical.getProperties2<vk::PhysicalDeviceProperties2, Properties>().template get<Properties>();
}

template <class Wanted>
Wanted features_of(const vk::raii::PhysicalDevice& physical) {
    return physical.getFeatures2<vk::PhysicalDeviceFeatures2, Wanted>().template get<Wanted>();
}

/// The largest from which a product of 16 x 16 x 16 can be put together.
std::optional<MatrixShape> best_khr_shape(const vk::raii::PhysicalDevice& physical) {
    KhrMatrixFeatures features;
    auto chain = vk::PhysicalDeviceFeatures2().setPNext(&features);
    (*physical).getFeatures2(&chain, *physical.getDispatcher());
    const auto list = reinterpret_cast<VkResult(VKAPI_PTR*)(VkPhysicalDevice, std::uint32_t*, KhrMatrixProperties*)>(
        instance_function("vkGetPhysicalDeviceCooperativeMatrixPropertiesKHR"));
    std::uint32_t count = 0;
    if (features.cooperative_matrix == VK_FALSE || list == nullptr || list(*physical, &count, nullptr) != VK_SUCCESS) {
        return std::nullopt;
    }
    std::vector<KhrMatrixProperties> shapes(count);
    list(*physical, &count, shapes.data());
    std::erase_if(shapes, [](const KhrMatrixProperties& shape) {
        return shape.components != halves_into_singles || shape.scope != subgroup_scope || shape.saturates == VK_TRUE ||
               std::ranges::any_of(shape.sizes, [](std::uint32_t size) { return size != 8 && size != 16; });
    });
    if (shapes.empty()) {
        return std::nullopt;
    }
    const auto volume = [](const KhrMatrixProperties& shape) {
        return shape.sizes[0] * shape.sizes[1] * shape.sizes[2];
    };
    const auto [rows, columns, depth] = std::ranges::max(shapes, {}, volume).sizes;
    return MatrixShape{int(rows), int(columns), int(depth)};
}

bool has_nv_shape(const vk::raii::PhysicalDevice& physical) {
    return std::ranges::any_of(physical.getCooperativeMatrixPropertiesNV(), [](const auto& shape) {
        const std::array components{std::int32_t(shape.AType), std::int32_t(shape.BType), std::int32_t(shape.CType),
                                    std::int32_t(shape.DType)};
        return shape.MSize == 16 && shape.NSize == 16 && shape.KSize == 16 && components == halves_into_singles &&
               std::int32_t(shape.scope) == subgroup_scope;
    });
}

/// AMD's own drivers offer matrices on cards that have no units for them. Those came with RDNA 3, and so did the
/// instruction that is asked about here.
bool only_emulates_matrices(const vk::raii::PhysicalDevice& physical) {
    const vk::DriverId driver = properties_of<vk::PhysicalDeviceDriverProperties>(physical).driverID;
    return (driver == vk::DriverId::eAmdProprietary || driver == vk::DriverId::eAmdOpenSource) &&
           (!offers(physical, VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME) ||
            properties_of<vk::PhysicalDeviceShaderIntegerDotProductProperties>(physical)
                    .integerDotProduct4x8BitPackedMixedSignednessAccelerated == VK_FALSE);
}

/// Zero unless subgroups can be had full, and of a known size that the kernels suit.
int choose_team_size(const vk::raii::PhysicalDevice& physical) {
    constexpr std::uint32_t most_teams = 8;
    if (!offers(physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME)) {
        return 0;
    }
    const auto control = features_of<vk::PhysicalDeviceSubgroupSizeControlFeatures>(physical);
    const auto sizes = properties_of<vk::PhysicalDeviceSubgroupSizeControlProperties>(physical);
    const std::uint32_t size = std::clamp(32U, sizes.minSubgroupSize, sizes.maxSubgroupSize);
    const bool is_known = takes_subgroup_size(physical) || sizes.minSubgroupSize == sizes.maxSubgroupSize;
    const bool fits = size >= 8 && size <= 64 && sizes.maxComputeWorkgroupSubgroups >= most_teams &&
                      most_teams * size <= physical.getProperties().limits.maxComputeWorkGroupInvocations;
    return control.computeFullSubgroups == VK_TRUE && is_known && fits ? int(size) : 0;
}

} // namespace

bool takes_subgroup_size(const vk::raii::PhysicalDevice& physical) {
    return offers(physical, VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME) &&
           features_of<vk::PhysicalDeviceSubgroupSizeControlFeatures>(physical).subgroupSizeControl == VK_TRUE &&
           (properties_of<vk::PhysicalDeviceSubgroupSizeControlProperties>(physical).requiredSubgroupSizeStages &
            vk::ShaderStageFlagBits::eCompute);
}

Features find_features(const vk::raii::PhysicalDevice& physical, DeviceRecord& record) {
    Features features{
        .half_storage = features_of<vk::PhysicalDeviceVulkan11Features>(physical).storageBuffer16BitAccess == VK_TRUE,
        .subgroup_size = int(properties_of<vk::PhysicalDeviceVulkan11Properties>(physical).subgroupSize),
        .team_size = choose_team_size(physical),
    };
    const auto newer = features_of<vk::PhysicalDeviceVulkan12Features>(physical);
    const bool has_khr = offers(physical, khr_matrices_name);
    const bool has_nv = offers(physical, VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME);
    // Once the memory model is on, the atomics of every other shader need its device scope.
    const bool has_memory_model = newer.vulkanMemoryModel == VK_TRUE && newer.vulkanMemoryModelDeviceScope == VK_TRUE;
    if (!(has_khr || has_nv) || !features.half_storage || newer.shaderFloat16 == VK_FALSE || !has_memory_model ||
        features.team_size == 0 || only_emulates_matrices(physical)) {
        return features;
    }
    const auto ask = [&] {
        if (const std::optional<MatrixShape> shape = has_khr ? best_khr_shape(physical) : std::nullopt) {
            features.matrices = Matrices::khr;
            features.shape = *shape;
        } else if (has_nv && has_nv_shape(physical)) {
            features.matrices = Matrices::nv;
        }
        return true;
    };
    // Some drivers crash at the mere question.
    if (record.allows("listing matrix shapes", ask)) {
        ask();
    }
    return features;
}

vk::raii::Device create_device(const vk::raii::PhysicalDevice& physical,
                               std::span<const vk::DeviceQueueCreateInfo> queues, const Features& features) {
    const vk::Bool32 has_matrices = features.matrices != Matrices::none ? VK_TRUE : VK_FALSE;
    // Every Vulkan 1.2 device can reset queries from the host. Copy queues cannot reset their own timestamps.
    auto newer = vk::PhysicalDeviceVulkan12Features()
                     .setHostQueryReset(VK_TRUE)
                     .setShaderFloat16(has_matrices)
                     .setVulkanMemoryModel(has_matrices)
                     .setVulkanMemoryModelDeviceScope(has_matrices);
    const auto older = vk::PhysicalDeviceVulkan11Features()
                           .setStorageBuffer16BitAccess(features.half_storage ? VK_TRUE : VK_FALSE)
                           .setPNext(&newer);
    std::vector<const char*> extensions;
    if (offers(physical, portability_subset_name)) {
        extensions.push_back(portability_subset_name);
    }
    auto nv = vk::PhysicalDeviceCooperativeMatrixFeaturesNV().setCooperativeMatrix(VK_TRUE);
    KhrMatrixFeatures khr{.cooperative_matrix = VK_TRUE};
    vk::PhysicalDeviceSubgroupSizeControlFeatures subgroups(takes_subgroup_size(physical) ? VK_TRUE : VK_FALSE,
                                                            VK_TRUE);
    if (has_matrices == VK_TRUE) {
        const bool is_khr = features.matrices == Matrices::khr;
        extensions.insert(extensions.end(), {VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME,
                                             is_khr ? khr_matrices_name : VK_NV_COOPERATIVE_MATRIX_EXTENSION_NAME});
        newer.setPNext(&subgroups.setPNext(is_khr ? static_cast<void*>(&khr) : &nv));
    }
    return {physical, vk::DeviceCreateInfo({}, std::uint32_t(queues.size()), queues.data())
                          .setPEnabledExtensionNames(extensions)
                          .setPNext(&older)};
}

} // namespace lorikeet::gpu
