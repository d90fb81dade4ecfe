#include "app/cli/bench_report.hpp"

#include "engine/core/parallel.hpp"
#include "engine/core/platform.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

std::string time_text(std::optional<double> milliseconds) {
    return milliseconds ? fmt::format("{:.{}f}", *milliseconds, *milliseconds < 10 ? 3 : 1) : "-";
}

Json to_json(const jobs::Timing& timing) {
    Json passes = Json::array();
    for (const auto& [name, milliseconds] : timing.passes) {
        passes.push_back({{"name", name}, {"gpu_ms", milliseconds}});
    }
    return {{"name", timing.name},
            {"cpu_ms", or_null(timing.cpu_ms)},
            {"cpu_label", or_null(timing.cpu_label)},
            {"gpu_ms", or_null(timing.gpu_ms)},
            {"upload_ms", or_null(timing.upload_ms)},
            {"download_ms", or_null(timing.download_ms)},
            {"end_to_end_ms", or_null(timing.end_to_end_ms)},
            {"end_to_end_unpooled_ms", or_null(timing.end_to_end_unpooled_ms)},
            {"max_diff", or_null(timing.max_diff)},
            {"passes", passes}};
}

void print_devices(const std::optional<gpu::Adapter>& adapter) {
    print_result(fmt::format("CPU: {}, {} threads", platform::processor_name(), thread_count()));
    print_result("GPU: " + (adapter ? adapter->label() : "none"));
}

Json devices_json(const std::optional<gpu::Adapter>& adapter) {
    return {{"cpu", {{"name", platform::processor_name()}, {"threads", thread_count()}}},
            {"gpu", adapter ? Json{{"name", adapter->name}, {"software", adapter->software()}} : Json()}};
}

} // namespace lorikeet::cli
