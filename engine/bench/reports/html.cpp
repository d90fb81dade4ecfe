#include "engine/bench/reports/report.hpp"
#include "engine/bench/reports/svg_charts.hpp"
#include "engine/bench/waits/verdict.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/core/version.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace lorikeet::bench {
namespace {

constexpr std::string_view head = R"(<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width"><title>Lorikeet: CPU against GPU</title>
<style>
:root { color-scheme: light dark }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 900px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h2 { margin-top: 1.8em } .advice { font-weight: 600; margin-bottom: 0 } .advice + p { margin-top: 0 }
th { text-align: left; padding-right: 1.5em; vertical-align: top; white-space: nowrap }
text { font-size: 13px; fill: currentColor } text.on { fill: #111 } pre { font-size: 12px; white-space: pre-wrap }
i { display: inline-block; width: .8em; height: .8em; margin-right: .3em } i + span { margin-right: 1em }
</style>
<h1>Lorikeet: CPU against GPU</h1>
)";

constexpr std::string_view method = R"(<h2>Method</h2>
<p>Each figure is the median of several runs, after one that compiles and allocates. An export goes from a file in the
system's cache to a file that has reached the disk, in a program that is running and has its device open. A slider's frame is
the render for a canvas, without painting it. A batch is timed on as many files as a few seconds allow, and scaled to 100.</p>
<p>A step on the GPU is timed by the GPU's own clock. Its limits are a large copy and bare multiplications, measured in the
same run. A filter's operations are estimated, and a network's are counted.</p>
)";

std::string paragraph(std::string_view text, std::string_view attributes = "") {
    return fmt::format("<p{}>{}</p>\n", attributes, escaped(text));
}

std::string vulkan_word(const Report& report) {
    return report.adapter && report.adapter->software() ? "software Vulkan" : "GPU";
}

std::string limits_text(const std::optional<Limits>& limits) {
    return limits ? fmt::format("; limits of {:.0f} GB/s and {:.0f} GFLOP/s", limits->bytes, limits->flops) : "";
}

std::string computer(const Report& report) {
    std::string table = "<h2>The computer</h2>\n<table>\n";
    const auto add = [&](std::string_view name, const std::string& value) {
        table += fmt::format("<tr><th>{}<td>{}\n", name, escaped(value));
    };
    add("System", fmt::format("{}, {} MiB of memory; Lorikeet {}", platform::system_name(),
                              platform::physical_memory() / mebibyte, version()));
    add("CPU",
        fmt::format("{}, {} threads{}", platform::processor_name(), report.threads, limits_text(report.limits.cpu)));
    if (!report.adapter || report.adapter->software()) {
        add("GPU", "None was timed");
    }
    std::map<int, gpu::Adapter> adapters;
    for (const Waits& waits : report.rows.empty() ? std::vector<Waits>() : report.rows.front().waits) {
        if (waits.adapter) {
            adapters.emplace(waits.adapter->index, *waits.adapter);
        }
    }
    if (report.adapter) {
        adapters.emplace(report.adapter->index, *report.adapter);
    }
    for (const auto& [index, adapter] : adapters) {
        add(adapter.software() ? "Software Vulkan" : "GPU",
            adapter.name + (report.adapter && report.adapter->index == index ? limits_text(report.limits.gpu) : ""));
        add("Driver", fmt::format("{}, Vulkan {}", adapter.driver, adapter.vulkan_version));
    }
    return table + "</table>\n";
}

std::string waits_part(const std::vector<Waits>& devices) {
    std::string part;
    for (const Occasion occasion : occasions) {
        const Verdict verdict = judge(devices, occasion);
        if (verdict.advice.empty()) {
            continue;
        }
        SvgChart chart;
        for (const Waits& device : devices) {
            const Wait wait = device.of(occasion).value_or(Wait());
            std::vector<SvgChart::Piece> pieces;
            for (double start = 0; const Stage& stage : wait.stages) {
                pieces.push_back({start, stage.ms, stage_colors.at(std::size_t(stage.kind)), stage.name});
                start += stage.ms;
            }
            chart.add_bar(short_name(device, devices), pieces, wait_text(wait.ms));
        }
        part +=
            paragraph(verdict.advice, R"( class="advice")") + paragraph(verdict.reason) + chart.text(verdict.advice);
    }
    part += devices.empty() ? "" : "<p>";
    for (std::size_t i = 0; i < stage_names.size() && !devices.empty(); ++i) {
        part +=
            fmt::format(R"(<i style="background:#{:06x}"></i><span>{}</span>)", stage_colors.at(i), stage_names.at(i));
    }
    return part;
}

std::string steps_part(const Timing& timing, const Report& report) {
    constexpr std::uint32_t cpu_color = 0xE89138;
    constexpr std::uint32_t gpu_color = 0x2FB57C;
    SvgChart chart;
    const std::vector<PartTime> whole{
        {"all of it", timing.cpu_ms, timing.gpu_ms ? timing.gpu_ms : timing.end_to_end_ms}};
    for (const PartTime& step : timing.steps.empty() ? whole : timing.steps) {
        if (step.cpu_ms) {
            chart.add_bar(step.name, {{0, *step.cpu_ms, cpu_color, "CPU"}},
                          "CPU " + wait_text(*step.cpu_ms) + nearness_text(step.cpu_limit));
        }
        if (step.gpu_ms) {
            chart.add_bar(step.cpu_ms ? "" : step.name, {{0, *step.gpu_ms, gpu_color, vulkan_word(report)}},
                          vulkan_word(report) + " " + wait_text(*step.gpu_ms) + nearness_text(step.gpu_limit));
        }
    }
    return "<h3>The work alone, without files or copies</h3>\n" + chart.text("The time of each step");
}

std::string timeline_part(const std::vector<Activity>& timeline, const Report& report) {
    constexpr std::array<std::uint32_t, 3> colors{0x4C8DF0, 0x2FB57C, 0xA67DEB};
    SvgChart chart;
    for (std::size_t lane = 0; lane < lane_names.size(); ++lane) {
        std::vector<SvgChart::Piece> pieces;
        double sum = 0;
        for (const Activity& activity : timeline) {
            if (std::size_t(activity.lane) == lane) {
                pieces.push_back({activity.start_ms, activity.ms, colors.at(lane), std::string(lane_names.at(lane))});
                sum += activity.ms;
            }
        }
        chart.add_bar(std::string(lane_names.at(lane)), pieces, wait_text(sum));
    }
    return fmt::format("<h3>Timeline of {}</h3>\n", vulkan_word(report) == "GPU" ? "the GPU" : vulkan_word(report)) +
           paragraph(overlap_text(timeline)) + chart.text("When copies and steps ran");
}

std::string difference_text(const Timing& timing) {
    if (!timing.max_diff) {
        return "Only one device was timed, so no results were compared.";
    }
    if (*timing.max_diff == 0) {
        return "The two results are identical.";
    }
    return timing.psnr
               ? fmt::format("The two results differ by at most {:.3g} of 255 levels, with a PSNR of {:.1f} dB.",
                             *timing.max_diff, *timing.psnr)
               : fmt::format("The two results differ by at most {:.3g}.", *timing.max_diff);
}

} // namespace

std::string to_html(const Report& report, const nlohmann::ordered_json& json) {
    std::string page = std::string(html_signature) + std::string(head);
    if (report.size) {
        page += paragraph(fmt::format("{}, {} x {} pixels", report.photo.empty() ? "A test pattern" : report.photo,
                                      report.size->width, report.size->height));
    }
    for (const Timing& timing : report.rows) {
        page +=
            fmt::format("<h2>{}</h2>\n", escaped(timing.name)) + waits_part(timing.waits) + steps_part(timing, report);
        page += timing.timeline.empty() ? "" : timeline_part(timing.timeline, report);
        page += paragraph(difference_text(timing));
        for (const std::string& warning : timing.warnings) {
            page += paragraph(warning);
        }
    }
    return fmt::format("{}{}{}<details><summary>The figures as JSON</summary><pre>{}</pre></details>\n</html>\n", page,
                       computer(report), method,
                       escaped(json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace)));
}

} // namespace lorikeet::bench
