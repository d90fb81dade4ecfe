#include "app/cli/apply_report.hpp"

#include "app/cli/output.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace lorikeet::cli {
namespace {

Json to_json(const batch::BatchResult& result, bool is_dry_run) {
    const bool is_written = result.status == batch::Status::ok && !is_dry_run;
    const auto time = [&](double ms) { return is_written ? Json(ms) : Json(); };
    const auto codec = [&](render::Backend backend) {
        return is_written ? Json(backend == render::Backend::gpu ? "gpu" : "cpu") : Json();
    };
    return {{"input", to_utf8(result.input)},
            {"output", or_null(to_utf8(result.output))},
            {"status", batch::status_name(result.status)},
            {"error", result.status == batch::Status::failed ? Json(result.reason) : Json()},
            {"warnings", result.warnings},
            {"device", or_null(result.device)},
            {"decoder", codec(result.decoder)},
            {"encoder", codec(result.encoder)},
            {"label", or_null(result.label)},
            {"read_ms", time(result.read_ms)},
            {"render_ms", time(result.render_ms)},
            {"write_ms", time(result.write_ms)}};
}

} // namespace

ApplyReport::ApplyReport(bool json, bool is_dry_run, std::function<std::string()> device_note)
    : json_(json), is_dry_run_(is_dry_run), device_note_(std::move(device_note)),
      is_terminal_(platform::messages_go_to_terminal() && platform::environment("TERM") != "dumb") {}

std::size_t ApplyReport::expect() {
    const std::scoped_lock lock(mutex_);
    advance_clock();
    return tally_.finished() + tally_.waiting++;
}

void ApplyReport::finish(std::size_t number, const batch::BatchResult& result) {
    const std::scoped_lock lock(mutex_);
    advance_clock();
    --tally_.waiting;
    tally_.count(result.status);
    held_back_.emplace(number, result);
    const bool had_bar = bar_is_shown_;
    while (const auto next = held_back_.extract(printed_)) {
        print(next.mapped());
        ++printed_;
    }
    if (had_bar) {
        show_bar();
    }
}

bool ApplyReport::has_failed() {
    const std::scoped_lock lock(mutex_);
    return has_failed_;
}

void ApplyReport::print(const batch::BatchResult& result) {
    try {
        print_lines(result);
    } catch (const Error& error) {
        if (!std::exchange(has_failed_, true)) {
            print_message(fmt::format("{}, so no more files are started", error.what()));
        }
    }
}

void ApplyReport::print_lines(const batch::BatchResult& result) {
    hide_bar();
    if (result.status == batch::Status::ok && !std::exchange(has_named_device_, true)) {
        if (const std::string note = device_note_(); !note.empty()) {
            print_message("using the CPU: " + note);
        }
    }
    if (result.status == batch::Status::failed) {
        print_message(result.reason);
    }
    if (json_) {
        print_json(to_json(result, is_dry_run_));
        return;
    }
    const std::string input = to_utf8(result.input);
    for (const std::string& warning : result.warnings) {
        print_message(fmt::format("{}: warning: {}", input, warning));
    }
    if (result.status == batch::Status::skipped) {
        print_message(fmt::format("{}: skipped: {}", input, result.reason));
    } else if (result.status == batch::Status::ok) {
        print_result(
            fmt::format("{} -> {} [{}]", input, to_utf8(result.output), is_dry_run_ ? "dry run" : result.device));
    }
}

void ApplyReport::advance_clock() {
    const double ms = std::exchange(since_tick_, {}).milliseconds();
    tally_.seconds += tally_.waiting > 0 ? ms / 1000 : 0;
}

void ApplyReport::tick() {
    const std::scoped_lock lock(mutex_);
    advance_clock();
    show_bar();
}

void ApplyReport::show_bar() {
    const std::size_t total = tally_.finished() + tally_.waiting;
    if (!is_terminal_ || total < 2 || tally_.waiting == 0) {
        hide_bar();
        return;
    }
    constexpr std::size_t width = 20;
    const std::optional<double> left = tally_.seconds_left();
    print_progress(fmt::format("\r[{:<{}}] {}/{}{}\x1B[K", std::string(width * tally_.finished() / total, '#'), width,
                               tally_.finished(), total,
                               left ? fmt::format(", {:.3g} a second, {} left", tally_.images_a_second().value_or(0),
                                                  batch::duration_text(*left))
                                    : ""));
    bar_is_shown_ = true;
}

void ApplyReport::hide_bar() {
    if (std::exchange(bar_is_shown_, false)) {
        print_progress("\r\x1B[K");
    }
}

batch::BatchTally ApplyReport::close() {
    const std::scoped_lock lock(mutex_);
    hide_bar();
    for (const auto& [number, result] : held_back_) {
        print(result);
    }
    if (is_dry_run_) {
        print_message(fmt::format("{} would be written, {} would fail and {} be skipped", tally_.done, tally_.failed,
                                  tally_.skipped));
    } else if (tally_.finished() > 1 || tally_.waiting > 0) {
        const std::optional<double> rate = tally_.images_a_second();
        print_message(fmt::format("{} done, {} failed, {} skipped{} in {:.1f} s{}", tally_.done, tally_.failed,
                                  tally_.skipped,
                                  tally_.waiting > 0 ? fmt::format(", {} left undone", tally_.waiting) : "",
                                  tally_.seconds, rate ? fmt::format(" ({:.3g} images a second)", *rate) : ""));
    }
    return tally_;
}

} // namespace lorikeet::cli
