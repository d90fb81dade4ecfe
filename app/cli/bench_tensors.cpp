#include "app/cli/bench_report.hpp"
#include "app/cli/commands.hpp"
#include "engine/bench/tensor_benchmark.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {
namespace {

template <class... Cells>
void print_tensor_columns(const Cells&... cells) {
    print_result(fmt::format("{:>9} {:>9} {:>10} {:>9} {:>9} {:<8} {:>8}  {}", cells...));
}

void print_tensor_row(const bench::Timing& timing) {
    const bench::Rates rates = timing.rates.value_or(bench::Rates());
    const auto rate = [](std::optional<double> value) {
        return value ? fmt::format("{:.{}f}", *value, *value < 100 ? 1 : 0) : "-";
    };
    print_tensor_columns(time_text(timing.cpu_ms), time_text(timing.gpu_ms), time_text(timing.end_to_end_ms),
                         rate(rates.cpu), rate(rates.gpu), rates.unit,
                         timing.max_diff ? fmt::format("{:.2g}", *timing.max_diff) : "-",
                         timing.name + (rates.parts > 1 ? fmt::format(" (in {} parts)", rates.parts) : ""));
}

} // namespace

ExitStatus run_tensor_suite(render::Engine& engine, const BenchArguments& arguments,
                            const bench::BenchmarkOptions& options, BenchOutput& output) {
    using enum bench::TensorSizes;
    const std::map<std::string, bench::TensorSizes> sizes{
        {"", bench::usual_tensor_sizes(engine)}, {"small", small}, {"full", full}};
    bench::Report report = bench::Report::of(engine, options);
    bool is_complete = true;
    bench::run_tensor_suite(
        engine, sizes.at(arguments.tensors), arguments.only, options, [&](const bench::Timing& row) {
            if (output.prints_table() && report.rows.empty()) {
                print_devices(report);
                print_result("fp32; medians in ms; the largest difference is absolute");
                print_result("");
                print_tensor_columns("", "GPU", "GPU", "CPU", "GPU", "", "", "");
                print_tensor_columns("CPU", "compute", "end to end", "rate", "rate", "", "diff", "work");
            }
            std::ranges::for_each(row.warnings, print_message);
            is_complete = is_complete && row.warnings.empty();
            report.rows.push_back(row);
            if (output.prints_table()) {
                print_tensor_row(row);
            }
        });
    output.finish(report, to_json(report));
    return is_complete ? all_done : some_failed;
}

} // namespace lorikeet::cli
