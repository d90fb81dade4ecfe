#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/platform.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

ExitStatus run_devices(const CommonArguments& common) {
    const render::DeviceChoice choice = render::choose_device(common.device);
    const int chosen = choice.backend == render::Backend::gpu && choice.adapter ? choice.adapter->index : -1;
    const gpu::Adapters& available = gpu::adapters();
    if (common.json) {
        Json gpus = Json::array();
        for (const gpu::Adapter& adapter : available.usable) {
            gpus.push_back({{"index", adapter.index},
                            {"name", adapter.name},
                            {"software", adapter.software()},
                            {"driver", adapter.driver},
                            {"vulkan", adapter.vulkan_version},
                            {"memory", adapter.memory},
                            {"selected", adapter.index == chosen}});
        }
        print_json(
            {{"cpu", {{"name", platform::processor_name()}, {"threads", thread_count()}, {"selected", chosen < 0}}},
             {"gpus", gpus},
             {"note", or_null(choice.note)}});
        return all_done;
    }
    print_result(
        fmt::format("{} cpu  {}, {} threads", chosen < 0 ? '*' : ' ', platform::processor_name(), thread_count()));
    for (const gpu::Adapter& adapter : available.usable) {
        print_result(fmt::format("{} {:<4} {}, {} MiB, Vulkan {}, {}", adapter.index == chosen ? '*' : ' ',
                                 adapter.index, adapter.label(), adapter.memory / mebibyte, adapter.vulkan_version,
                                 adapter.driver));
    }
    print_result(
        fmt::format("* is used with --device {}{}{}", common.device, choice.note.empty() ? "" : ": ", choice.note));
    return all_done;
}

} // namespace lorikeet::cli
