#pragma once

#include "app/cli/commands.hpp"
#include "app/cli/output.hpp"
#include "engine/bench/reports/report.hpp"

/// What the suites of `bench` give alike.
namespace lorikeet::cli {

/// Milliseconds, or a dash.
std::string time_text(std::optional<double> milliseconds);

void print_devices(const bench::Report& report);

/// Where results go beside the table: to standard output as JSON, and to a page, as far as those were asked for.
class BenchOutput {
public:
    /// Throws a FileError at once if the page cannot be written, or would replace anything but an earlier one.
    BenchOutput(const BenchArguments& arguments, const CommonArguments& common);

    [[nodiscard]] bool prints_table() const { return !prints_json_; }
    void finish(const bench::Report& report, const Json& json);

private:
    bool prints_json_;
    std::optional<PendingFile> page_;
};

/// Without files, it times the built-in networks.
ExitStatus run_model_suite(render::Engine& engine, const std::vector<std::filesystem::path>& files,
                           std::optional<Size> size, const bench::BenchmarkOptions& options, BenchOutput& output);
ExitStatus run_tensor_suite(render::Engine& engine, const BenchArguments& arguments,
                            const bench::BenchmarkOptions& options, BenchOutput& output);

} // namespace lorikeet::cli
