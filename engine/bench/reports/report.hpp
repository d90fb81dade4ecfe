#pragma once

#include "engine/bench/benchmark.hpp"

#include <nlohmann/json_fwd.hpp>

/// Timings with what they were measured on, as the command line and the window both give them.
namespace lorikeet::bench {

struct Report {
    std::optional<gpu::Adapter> adapter;
    int threads = 0;
    /// Of the picture, if all rows had the same.
    std::optional<Size> size;
    std::vector<Timing> rows;
    /// The name of its file, if it has one.
    std::string photo;
    BothLimits limits;
    /// Where work runs unless it is told otherwise.
    render::Backend chosen = render::Backend::cpu;

    /// With no rows yet.
    static Report of(const render::Engine& engine, const BenchmarkOptions& options);
};

nlohmann::ordered_json to_json(const Timing& timing, render::Backend chosen = render::Backend::cpu);
nlohmann::ordered_json to_json(const Report& report);

/// These have a row for each timing, and then for each of its steps and layers if it has several.
std::string to_csv(const Report& report);
std::string to_markdown(const Report& report);

/// One page that needs no other file. It quotes `json`, and starts with `html_signature`.
std::string to_html(const Report& report, const nlohmann::ordered_json& json);
inline constexpr std::string_view html_signature = "<!DOCTYPE html>\n<!-- A report by Lorikeet -->\n";

} // namespace lorikeet::bench
