#include "app/cli/bench_report.hpp"

#include "engine/core/system/platform.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::cli {

std::string time_text(std::optional<double> milliseconds) {
    return milliseconds ? fmt::format("{:.{}f}", *milliseconds, *milliseconds < 10 ? 3 : 1) : "-";
}

void print_devices(const bench::Report& report) {
    print_result(fmt::format("CPU: {}, {} threads", platform::processor_name(), report.threads));
    print_result("GPU: " + (report.adapter ? report.adapter->label() : "none"));
}

BenchOutput::BenchOutput(const BenchArguments& arguments, const CommonArguments& common) : prints_json_(common.json) {
    if (arguments.report) {
        const std::filesystem::path file = to_path(*arguments.report);
        std::error_code unknown;
        const bool is_free = std::filesystem::is_regular_file(file, unknown) &&
                             (std::filesystem::is_empty(file, unknown) ||
                              open_input(file).read(0, bench::html_signature.size()) == bench::html_signature);
        if (!is_free && std::filesystem::exists(file, unknown)) {
            throw FileError(file, "exists, and only an earlier report is replaced");
        }
        page_.emplace(file, is_free ? IfExists::replace : IfExists::fail);
    }
}

void BenchOutput::finish(const bench::Report& report, const Json& json) {
    if (page_) {
        page_->write(bench::to_html(report, json));
        page_->publish();
    }
    if (prints_json_) {
        print_json(json);
    }
}

} // namespace lorikeet::cli
