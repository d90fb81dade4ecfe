#include "engine/bench/reports/report.hpp"
#include "engine/bench/waits/verdict.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/text/csv.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {
namespace {

struct Column {
    const char* key;
    const char* title;
    std::optional<double> (*of)(const Timing&);
};

constexpr std::array columns{
    Column{"cpu_ms", "CPU ms", [](const Timing& t) { return t.cpu_ms; }},
    Column{"upload_ms", "Upload ms", [](const Timing& t) { return t.upload_ms; }},
    Column{"gpu_ms", "GPU compute ms", [](const Timing& t) { return t.gpu_ms; }},
    Column{"download_ms", "Download ms", [](const Timing& t) { return t.download_ms; }},
    Column{"end_to_end_ms", "GPU end to end ms", [](const Timing& t) { return t.end_to_end_ms; }},
    Column{"compute_speedup", "Speed-up, compute", [](const Timing& t) { return t.compute_speedup(); }},
    Column{"end_to_end_speedup", "Speed-up, end to end", [](const Timing& t) { return t.end_to_end_speedup(); }},
    Column{"max_diff", "Largest difference", [](const Timing& t) { return t.max_diff; }},
    Column{"psnr", "PSNR dB", [](const Timing& t) { return t.psnr; }},
};

struct Line {
    std::string_view kind;
    Timing timing;
};

std::vector<Line> lines_of(const Report& report) {
    std::vector<Line> lines;
    const auto add = [&](std::string_view kind, const PartTime& part) {
        lines.push_back({kind, {.name = part.name, .cpu_ms = part.cpu_ms, .gpu_ms = part.gpu_ms}});
    };
    for (const Timing& timing : report.rows) {
        lines.push_back({"total", timing});
        for (const PartTime& step : timing.steps) {
            if (timing.steps.size() > 1) {
                add("step", step);
            }
            for (const PartTime& layer : step.layers) {
                add("layer", layer);
            }
        }
    }
    return lines;
}

std::string figure(const std::optional<double>& value) {
    if (!value) {
        return "";
    }
    return *value < 1000 ? fmt::format("{:.4g}", *value) : fmt::format("{:.0f}", *value);
}

std::string markdown_text(std::string_view text) {
    std::string cell;
    for (const char letter : text) {
        if (std::string_view("\\`*_[]<>|&~!#$").find(letter) != std::string_view::npos) {
            cell += '\\';
        }
        cell += letter == '\n' || letter == '\r' ? ' ' : letter;
    }
    return cell;
}

bool has_rates(const Report& report) {
    return !report.rows.empty() && report.rows.front().rates;
}

bool has_waits(const Report& report) {
    return !report.rows.empty() && !report.rows.front().waits.empty();
}

std::pair<std::string, std::string> file_to_file(const Timing& timing) {
    return {figure(timing.file_to_file_ms(render::Backend::cpu)), figure(timing.file_to_file_ms(render::Backend::gpu))};
}

std::string gpu_name(const Report& report) {
    return report.adapter ? report.adapter->label() : "none";
}

} // namespace

std::string to_csv(const Report& report) {
    std::string text = "kind,name";
    for (const Column& column : columns) {
        text += fmt::format(",{}", column.key);
    }
    text += has_rates(report) ? ",cpu,threads,gpu,cpu_rate,gpu_rate,unit" : ",cpu,threads,gpu";
    text += has_waits(report) ? ",cpu_file_to_file_ms,gpu_file_to_file_ms\r\n" : "\r\n";
    for (const auto& [kind, timing] : lines_of(report)) {
        text += fmt::format("{},{}", kind, csv_text(timing.name));
        for (const Column& column : columns) {
            text += fmt::format(",{}", figure(column.of(timing)));
        }
        text +=
            fmt::format(",{},{},{}", csv_text(platform::processor_name()), report.threads, csv_text(gpu_name(report)));
        if (const std::optional<Rates>& rates = timing.rates) {
            text += fmt::format(",{},{},{}", figure(rates->cpu), figure(rates->gpu), rates->unit);
        }
        const auto [on_cpu, on_gpu] = file_to_file(timing);
        text += has_waits(report) ? fmt::format(",{},{}\r\n", on_cpu, on_gpu) : "\r\n";
    }
    return text;
}

std::string to_markdown(const Report& report) {
    std::string text = fmt::format("- CPU: {}, {} threads\n- GPU: {}\n", markdown_text(platform::processor_name()),
                                   report.threads, markdown_text(gpu_name(report)));
    if (report.size) {
        text += fmt::format("- Picture: {} x {}\n", report.size->width, report.size->height);
    }
    if (has_waits(report)) {
        for (const Occasion occasion : occasions) {
            const Verdict verdict = judge(report.rows.front().waits, occasion);
            text += verdict.advice.empty() ? "" : "- " + markdown_text(verdict.advice + " " + verdict.reason) + "\n";
        }
    }
    std::string rule = "|---|";
    text += "\n| Steps |";
    for (const Column& column : columns) {
        text += fmt::format(" {} |", column.title);
        rule += "--:|";
    }
    text += fmt::format(fmt::runtime(has_rates(report) ? " CPU rate | GPU rate | Unit |\n{}--:|--:|---|\n" : "\n{}\n"),
                        rule);
    for (const auto& [kind, timing] : lines_of(report)) {
        text += fmt::format("| {}{} |", kind == "total" ? "" : fmt::format("{}: ", kind), markdown_text(timing.name));
        for (const Column& column : columns) {
            text += fmt::format(" {} |", figure(column.of(timing)));
        }
        if (const std::optional<Rates>& rates = timing.rates) {
            text += fmt::format(" {} | {} | {} |", figure(rates->cpu), figure(rates->gpu), rates->unit);
        }
        text += "\n";
    }
    return text;
}

} // namespace lorikeet::bench
