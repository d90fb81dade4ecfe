#include "engine/batch/tally.hpp"

#include "engine/core/text/csv.hpp"
#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>

namespace lorikeet::batch {

void BatchTally::count(Status status) {
    const std::array counts{&done, &failed, &skipped};
    ++*counts.at(std::size_t(status));
}

std::optional<double> BatchTally::images_a_second() const {
    return done > 0 && seconds > 0 ? std::optional(double(done) / seconds) : std::nullopt;
}

std::optional<double> BatchTally::seconds_left() const {
    const std::optional<double> rate = images_a_second();
    return rate ? std::optional(double(waiting) / *rate) : std::nullopt;
}

std::optional<double> estimate_seconds(const std::vector<BatchResult>& trials, std::uintmax_t all_bytes,
                                       std::size_t all_files) {
    const auto at_once = double(std::clamp<std::size_t>(all_files, 1, thread_count()));
    double ms = 0;
    double bytes = 0;
    for (const BatchResult& trial : trials) {
        std::error_code gone;
        if (const std::uintmax_t size = std::filesystem::file_size(trial.input, gone);
            trial.status == Status::ok && !gone) {
            // A codec keeps one core busy, and a render either all of them or none.
            const double codecs_ms = (trial.read_ms + trial.write_ms) / at_once;
            ms +=
                trial.device == render::cpu_label ? codecs_ms + trial.render_ms : std::max(codecs_ms, trial.render_ms);
            bytes += double(size);
        }
    }
    return bytes > 0 ? std::optional(ms / 1000 * double(all_bytes) / bytes) : std::nullopt;
}

std::string duration_text(double seconds) {
    const auto whole = std::int64_t(std::ceil(seconds));
    return whole < 3600 ? fmt::format("{}:{:02}", whole / 60, whole % 60)
                        : fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string to_csv(const std::vector<BatchResult>& results) {
    // Without the mark, a spreadsheet misreads names that are not ASCII.
    std::string text = "\xEF\xBB\xBF"
                       "name,input,output,status,reason,warnings,label,ms\r\n";
    for (const BatchResult& result : results) {
        text += fmt::format("{},{},{},{},{},{},{},{:.0f}\r\n", csv_text(to_utf8(result.input.filename())),
                            csv_text(to_utf8(result.input)), csv_text(to_utf8(result.output)),
                            status_name(result.status), csv_text(result.reason), csv_text(join(result.warnings, "; ")),
                            csv_text(result.label), result.total_ms());
    }
    return text;
}

} // namespace lorikeet::batch
