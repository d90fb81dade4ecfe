#include "engine/diagnostics/system_report.hpp"

#include "engine/batch/codec_check.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/system/simd.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/core/version.hpp"
#include "engine/diagnostics/device_check.hpp"
#include "engine/gpu/compiler.hpp"
#include "engine/gpu/error.hpp"
#include "engine/io/libraries.hpp"

#include <cblas.h>
#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <opencv2/core/version.hpp>

namespace lorikeet::diagnostics {
namespace {

using Json = nlohmann::ordered_json;
using Faults = std::optional<std::vector<std::string>>;

std::vector<std::string> names_of(const gpu::Features& features) {
    std::vector<std::string> names{fmt::format("subgroups of {}", features.subgroup_size)};
    if (features.half_storage) {
        names.emplace_back("fp16 storage");
    }
    if (features.matrices != gpu::Matrices::none) {
        names.push_back(
            fmt::format("cooperative matrices ({})", features.matrices == gpu::Matrices::nv ? "NV" : "KHR"));
    }
    return names;
}

DeviceReport check_device(const gpu::Adapter& adapter, const std::stop_token& stop) {
    try {
        render::Engine engine({render::Backend::gpu, adapter});
        gpu::Scheduler& scheduler = engine.scheduler();
        const std::vector<std::string> faults = check_pixels(engine, render::Backend::gpu, stop);
        // A software device's codec is used only on request.
        if (!adapter.software()) {
            batch::decodes_right(*scheduler.shared());
            batch::encodes_right(*scheduler.shared());
        }
        return {adapter, names_of(scheduler.device().features()), faults, scheduler.device().record().findings()};
    } catch (const gpu::DeviceError& error) {
        return {.adapter = adapter, .faults = std::vector<std::string>{error.what()}};
    }
}

const char* instruction_set() {
    return std::array{"baseline", "AVX2", "AVX-512"}.at(std::size_t(simd_level()));
}

std::vector<std::string> libraries() {
    std::vector<std::string> all = io::library_versions();
    all.emplace_back("OpenCV " CV_VERSION);
    all.push_back(fmt::format("{} ({})", trimmed(OPENBLAS_VERSION), openblas_get_corename()));
    all.push_back(gpu::compiler_version());
    return all;
}

std::string verdict(const Faults& faults) {
    if (!faults) {
        return "pixels not checked";
    }
    return faults->empty() ? "pixels are right" : "FAULTY: " + join(*faults, "; ");
}

Json check_json(const Faults& faults) {
    return faults ? Json{{"passed", faults->empty()}, {"faults", *faults}} : Json();
}

Json fast_paths_json(const std::vector<gpu::Finding>& findings) {
    Json list = Json::array();
    for (const auto& [path, state, choice] : findings) {
        list.push_back({{"name", path},
                        {"state", std::array{"on", "wrong", "crashed"}.at(std::size_t(state))},
                        {"choice", choice.empty() ? Json() : Json(choice)}});
    }
    return list;
}

} // namespace

SystemReport inspect_system(const render::DeviceChoice& choice, bool check, const std::stop_token& stop) {
    SystemReport report{.note = choice.note};
    if (choice.backend == render::Backend::gpu && choice.adapter) {
        report.selected = choice.adapter->index;
    }
    if (check) {
        render::Engine cpu({});
        report.cpu_faults = check_pixels(cpu, render::Backend::cpu, stop);
    }
    for (const gpu::Adapter& adapter : gpu::adapters().usable) {
        report.gpus.push_back(
            check ? check_device(adapter, stop)
                  : DeviceReport{.adapter = adapter, .fast_paths = gpu::DeviceRecord(adapter).findings()});
    }
    return report;
}

std::vector<std::string> device_lines(const SystemReport& report) {
    std::vector<std::string> lines{
        fmt::format("{} cpu  {}, {} threads", report.selected ? ' ' : '*', platform::processor_name(), thread_count())};
    for (const DeviceReport& device : report.gpus) {
        const gpu::Adapter& adapter = device.adapter;
        lines.push_back(fmt::format("{} {:<4} {}, {} MiB, Vulkan {}, {}", adapter.index == report.selected ? '*' : ' ',
                                    adapter.index, adapter.label(), adapter.memory / mebibyte, adapter.vulkan_version,
                                    adapter.driver));
    }
    return lines;
}

std::vector<std::string> detail_lines(const SystemReport& report) {
    std::vector<std::string> lines{
        fmt::format("Lorikeet:  {}, compiler {}", version(), __VERSION__),
        fmt::format("System:    {}, {} MiB of memory", platform::system_name(), platform::physical_memory() / mebibyte),
        "Libraries: " + join(libraries(), ", "), "Reads:     " + join(io::readable_formats(), ", "),
        fmt::format("CPU:       {}; {}", verdict(report.cpu_faults), instruction_set())};
    for (const auto& [adapter, features, faults, fast_paths] : report.gpus) {
        lines.push_back(fmt::format("Device {}:  {}{}{}", adapter.index, verdict(faults), features.empty() ? "" : "; ",
                                    join(features, ", ")));
        for (const gpu::Finding& finding : fast_paths) {
            lines.push_back(fmt::format("           {}: {}", finding.path, finding.text()));
        }
    }
    if (report.gpus.empty()) {
        lines.push_back("Vulkan:    " + gpu::adapters().problem);
    }
    return lines;
}

Json to_json(const SystemReport& report) {
    Json gpus = Json::array();
    for (const auto& [adapter, features, faults, fast_paths] : report.gpus) {
        gpus.push_back({{"index", adapter.index},
                        {"name", adapter.name},
                        {"software", adapter.software()},
                        {"driver", adapter.driver},
                        {"vulkan", adapter.vulkan_version},
                        {"memory", adapter.memory},
                        {"selected", adapter.index == report.selected},
                        {"features", features.empty() ? Json() : Json(features)},
                        {"check", check_json(faults)},
                        {"fast_paths", fast_paths_json(fast_paths)}});
    }
    return {{"cpu",
             {{"name", platform::processor_name()},
              {"threads", thread_count()},
              {"selected", !report.selected},
              {"instructions", instruction_set()},
              {"check", check_json(report.cpu_faults)}}},
            {"gpus", gpus},
            {"note", report.note.empty() ? Json() : Json(report.note)},
            {"version", version()},
            {"system", platform::system_name()},
            {"memory", platform::physical_memory()},
            {"libraries", libraries()},
            {"formats", io::readable_formats()}};
}

} // namespace lorikeet::diagnostics
