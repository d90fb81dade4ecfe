#include "engine/bench/reports/report.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/threads/parallel.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::bench {
namespace {

using Json = nlohmann::ordered_json;

Json or_null(const std::optional<double>& value) {
    return value ? Json(*value) : Json();
}

Json to_json(const std::optional<Nearness>& near) {
    return near ? Json{{"bound", near->is_memory ? "memory" : "arithmetic"}, {"share", near->share}} : Json();
}

Json to_json(const std::vector<PartTime>& parts) {
    Json list = Json::array();
    for (const PartTime& part : parts) {
        list.push_back({{"name", part.name},
                        {"cpu_ms", or_null(part.cpu_ms)},
                        {"gpu_ms", or_null(part.gpu_ms)},
                        {"cpu_limit", to_json(part.cpu_limit)},
                        {"gpu_limit", to_json(part.gpu_limit)}});
        if (!part.layers.empty()) {
            list.back()["layers"] = to_json(part.layers);
        }
    }
    return list;
}

Json to_json(const std::optional<Limits>& limits) {
    return limits
               ? Json{{"gb_s", limits->bytes}, {"gflop_s", limits->flops}, {"network_gflop_s", limits->network_flops}}
               : Json();
}

Json to_json(const std::optional<Wait>& wait) {
    if (!wait) {
        return {};
    }
    Json stages = Json::array();
    for (const Stage& stage : wait->stages) {
        stages.push_back({{"kind", stage_names.at(std::size_t(stage.kind))},
                          {"name", stage.name},
                          {"ms", stage.ms},
                          {"on_gpu", stage.on_gpu}});
    }
    return {{"ms", wait->ms}, {"timed", wait->timed}, {"stages", stages}};
}

Json to_json(const std::vector<Waits>& devices) {
    Json list = Json::array();
    for (const Waits& waits : devices) {
        list.push_back({{"device", waits.adapter ? waits.adapter->label() : "CPU"},
                        {"format", waits.format},
                        {"file", to_json(waits.of(Occasion::file))},
                        {"frame", to_json(waits.of(Occasion::frame))},
                        {"batch", to_json(waits.of(Occasion::batch))}});
    }
    return list;
}

} // namespace

Report Report::of(const render::Engine& engine, const BenchmarkOptions& options) {
    const ThreadLimit limit(options.threads);
    return {.adapter = engine.choice().adapter,
            .threads = thread_count(),
            .limits = options.limits,
            .chosen = engine.choice().backend};
}

Json to_json(const Timing& timing, render::Backend chosen) {
    const std::optional<double> on_cpu = timing.file_to_file_ms(render::Backend::cpu);
    const std::optional<double> on_gpu = timing.file_to_file_ms(render::Backend::gpu);
    Json timeline = Json::array();
    for (const auto& [lane, start_ms, ms] : timing.timeline) {
        timeline.push_back({{"lane", lane_names.at(std::size_t(lane))}, {"start_ms", start_ms}, {"ms", ms}});
    }
    Json passes = Json::array();
    for (const auto& [name, milliseconds] : timing.passes) {
        passes.push_back({{"name", name}, {"gpu_ms", milliseconds}});
    }
    const auto runs = [](const std::optional<Runs>& made) {
        return made ? Json{{"count", made->count},
                           {"first_ms", made->first_ms},
                           {"fastest_ms", made->fastest_ms},
                           {"slowest_ms", made->slowest_ms}}
                    : Json();
    };
    Json json{{"name", timing.name},
              {"cpu_ms", or_null(timing.cpu_ms)},
              {"cpu_label", timing.cpu_label.empty() ? Json() : Json(timing.cpu_label)},
              {"gpu_ms", or_null(timing.gpu_ms)},
              {"upload_ms", or_null(timing.upload_ms)},
              {"download_ms", or_null(timing.download_ms)},
              {"end_to_end_ms", or_null(timing.end_to_end_ms)},
              {"end_to_end_unpooled_ms", or_null(timing.end_to_end_unpooled_ms)},
              {"max_diff", or_null(timing.max_diff)},
              {"psnr", or_null(timing.psnr)},
              {"cpu_runs", runs(timing.cpu_runs)},
              {"end_to_end_runs", runs(timing.end_to_end_runs)},
              {"steps", to_json(timing.steps)},
              {"passes", passes},
              {"file_to_file_ms", or_null(chosen == render::Backend::cpu && on_cpu ? on_cpu : on_gpu)},
              {"cpu_file_to_file_ms", or_null(on_cpu)},
              {"gpu_file_to_file_ms", or_null(on_gpu)},
              {"waits", to_json(timing.waits)},
              {"timeline", timeline}};
    if (const std::optional<Rates>& rates = timing.rates) {
        json.update({{"unit", rates->unit},
                     {"cpu_rate", or_null(rates->cpu)},
                     {"gpu_rate", or_null(rates->gpu)},
                     {"parts", rates->parts}});
    }
    return json;
}

Json to_json(const Report& report) {
    const std::optional<gpu::Adapter>& adapter = report.adapter;
    Json json{
        {"cpu",
         {{"name", platform::processor_name()}, {"threads", report.threads}, {"limits", to_json(report.limits.cpu)}}},
        {"gpu", adapter ? Json{{"name", adapter->name},
                               {"software", adapter->software()},
                               {"driver", adapter->driver},
                               {"limits", to_json(report.limits.gpu)}}
                        : Json()}};
    if (report.size) {
        json.update({{"width", report.size->width}, {"height", report.size->height}});
    }
    json["rows"] = Json::array();
    for (const Timing& row : report.rows) {
        json["rows"].push_back(to_json(row, report.chosen));
    }
    return json;
}

} // namespace lorikeet::bench
