#include "app/cli/bench_report.hpp"
#include "app/cli/commands.hpp"
#include "engine/bench/model_benchmark.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

using Side = std::optional<bench::ModelSide>;

Json row_json(const bench::ModelTiming& timing) {
    Json row = to_json(timing);
    row["input_shape"] = timing.inputs.empty() ? Json() : Json(timing.inputs.front());
    row["input_shapes"] = timing.inputs;
    row["output_shapes"] = timing.outputs;
    row["precision"] = precision_name(timing.used_fp16);
    row["load_ms"] = timing.load_ms;
    for (const auto& [prefix, side] : {std::pair("cpu", timing.on_cpu), std::pair("gpu", timing.on_gpu)}) {
        row[fmt::format("{}_first_run_ms", prefix)] = side ? Json(side->first_run_ms) : Json();
        row[fmt::format("{}_peak_memory", prefix)] = side ? Json(side->peak_memory) : Json();
    }
    row["layers"] = Json::array();
    for (const bench::PartTime& layer : timing.layers) {
        row["layers"].push_back(
            {{"name", layer.name}, {"cpu_ms", or_null(layer.cpu_ms)}, {"gpu_ms", or_null(layer.gpu_ms)}});
    }
    return row;
}

template <class... Cells>
void print_model_columns(const Cells&... cells) {
    print_result(fmt::format("{:>8} {:>9} {:>6} {:>9} {:>9} {:>10} {:>6} {:>9} {:>8}  {}", cells...));
}

void print_table(const std::vector<bench::ModelTiming>& timings) {
    for (const bench::ModelTiming& timing : timings) {
        print_result("");
        print_result(fmt::format("{:>9} {:>9}  layers of {}", "CPU", "GPU", timing.name));
        for (const bench::PartTime& layer : timing.layers) {
            print_result(fmt::format("{:>9} {:>9}  {}", time_text(layer.cpu_ms), time_text(layer.gpu_ms), layer.name));
        }
    }
    const auto mebibytes = [](const Side& side) {
        return side ? std::to_string(divide_up(side->peak_memory, mebibyte)) : "-";
    };
    print_result("");
    print_model_columns("", "", "CPU", "GPU", "GPU", "GPU", "GPU", "GPU", "", "");
    print_model_columns("load", "CPU", "MiB", "first run", "compute", "end to end", "MiB", "precision", "diff",
                        "network");
    for (const bench::ModelTiming& t : timings) {
        std::vector<std::string> shapes;
        std::ranges::transform(t.inputs, std::back_inserter(shapes), nn::to_text);
        print_model_columns(
            time_text(t.load_ms), time_text(t.cpu_ms), mebibytes(t.on_cpu),
            t.on_gpu ? time_text(t.on_gpu->first_run_ms) : "-", time_text(t.gpu_ms), time_text(t.end_to_end_ms),
            mebibytes(t.on_gpu), t.on_gpu ? precision_name(t.used_fp16) : "-",
            t.max_diff ? fmt::format("{:.2g}", *t.max_diff) : "-", fmt::format("{} on {}", t.name, join(shapes, ", ")));
    }
}

} // namespace

ExitStatus run_model_suite(render::Engine& engine, const std::vector<std::filesystem::path>& files,
                           std::optional<Size> size, const bench::BenchmarkOptions& options, BenchOutput& output) {
    std::vector<bench::NamedModel> models;
    std::ranges::transform(files, std::back_inserter(models), bench::NamedModel::of_file);
    bench::Report report = bench::Report::of(engine, options);
    if (output.prints_table()) {
        print_devices(report);
        print_result("Medians in ms, and peak memory; the largest difference is absolute");
    }
    ExitStatus status = all_done;
    std::vector<bench::ModelTiming> timings;
    for (const bench::NamedModel& model : models.empty() ? bench::built_in_models() : models) {
        try {
            timings.push_back(bench::measure_model(engine, model, size, options));
            std::ranges::for_each(timings.back().warnings, print_message);
        } catch (const Error& error) {
            print_message(dynamic_cast<const FileError*>(&error) != nullptr ? error.what()
                                                                            : model.name + ": " + error.what());
            status = some_failed;
        }
    }
    if (output.prints_table() && !timings.empty()) {
        print_table(timings);
    }
    Json json = to_json(report);
    std::ranges::transform(timings, std::back_inserter(json["rows"]), row_json);
    report.rows.assign(timings.begin(), timings.end());
    output.finish(report, json);
    return status;
}

} // namespace lorikeet::cli
