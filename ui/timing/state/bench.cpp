#include "ui/timing/state/bench.hpp"

#include "engine/bench/model_benchmark.hpp"
#include "engine/bench/tensor_benchmark.hpp"
#include "engine/bench/workloads.hpp"

#include <fmt/format.h>

namespace lorikeet::ui {
using bench::BenchmarkOptions;
using bench::Report;

Bench::Bench(Document& document) : document_(document) {
    // Timing takes over the machine, so it waits until the user pauses.
    settled_.setSingleShot(true);
    settled_.setInterval(700);
    connect(&settled_, &QTimer::timeout, this, &Bench::time_if_affordable);
    connect(&document, &Document::changed, this, &Bench::outdate);
    connect(&document, &Document::opened, this, [this] { ++photos_since_edit_; });
    connect(&document.steps(), &StepStack::edited_photo, this, [this] { photos_since_edit_ = 1; });
    connect(&document.device(), &Device::changed, this, [this] { photos_since_edit_ = 1; });
    connect(&timing_, &Worker::busy_changed, this, &Bench::state_changed);
    connect(&timing_, &Worker::failed, this, &Bench::gave_up);
}

std::optional<Bench::Kind> Bench::running() const {
    return timing_.is_busy() ? std::optional(kind_) : std::nullopt;
}

void Bench::start(Kind kind, Run run) {
    cancel();
    if (kind != Kind::suite && document_.photo() == nullptr) {
        return;
    }
    kind_ = kind;
    is_unasked_ = false;
    timing_.append([run = std::move(run), now = document_.snapshot(), given = options_](const std::stop_token& stop) {
        BenchmarkOptions options = given;
        options.stop = stop;
        return run(now, options, Report::of(*now.engine, options));
    });
}

void Bench::cancel() {
    settled_.stop();
    timing_.cancel();
}

void Bench::time_steps() {
    start(Kind::steps, [this](const Snapshot& now, BenchmarkOptions options, Report report) {
        options.keep_results = true;
        report.size = now.photo->picture.pixels.size();
        report.rows.push_back(bench::measure(*now.engine, now.photo->picture, now.recipe, options));
        return [this, report] {
            steps_are_timed_ = true;
            Q_EMIT steps_timed(report);
        };
    });
}

void Bench::race(const bench::Sweep& sweep, Size picture_size) {
    start(Kind::race, [=, this](const Snapshot& now, const BenchmarkOptions& options, Report report) {
        const bench::Race race =
            bench::record_race(*now.engine, now.photo->picture, now.recipe, sweep, picture_size, options);
        report.size = now.photo->picture.pixels.size();
        report.rows.push_back({.name = fmt::format("{} {} from {} to {}, a frame", now.recipe[sweep.step].filter().name,
                                                   sweep.param, sweep.from, sweep.to),
                               .cpu_ms = 1000 / race.cpu.frames_a_second(),
                               .end_to_end_ms = 1000 / race.gpu.frames_a_second()});
        return [this, race, report] { Q_EMIT raced(race, report); };
    });
}

void Bench::sweep_sizes() {
    start(Kind::sizes, [this](const Snapshot& now, const BenchmarkOptions& options, Report report) {
        constexpr int seconds = 40;
        std::vector<bench::SizedTiming> sweep;
        const bool is_complete = bench::sweep_sizes(
            *now.engine, now.photo->picture, now.recipe, options, 1000 * seconds, [&](const bench::SizedTiming& row) {
                sweep.push_back(row);
                report.rows.push_back(row.timing);
                timing_.post(options.stop, [this, sweep, report] { Q_EMIT sizes_timed(sweep, report); });
            });
        return [this, is_complete] {
            if (!is_complete) {
                Q_EMIT gave_up(tr("Larger sizes would have taken more than %1 seconds in all.").arg(seconds));
            }
        };
    });
}

void Bench::run_suite(Suite suite, Size size) {
    start(Kind::suite, [=, this](const Snapshot& now, const BenchmarkOptions& options, Report report) {
        const auto add = [&](const bench::Timing& row) {
            report.rows.push_back(row);
            timing_.post(options.stop, [this, report] { Q_EMIT suite_timed(report); });
        };
        if (suite == Suite::networks) {
            for (const bench::NamedModel& model : bench::built_in_models()) {
                bench::ModelTiming row = bench::measure_model(*now.engine, model, {}, options);
                row.name += " " + nn::to_text(row.inputs.front());
                add(row);
            }
        } else if (suite == Suite::tensors) {
            bench::run_tensor_suite(*now.engine, bench::usual_tensor_sizes(*now.engine), "", options, add);
        } else {
            const io::Picture pattern{bench::test_pattern(size)};
            report.size = size;
            for (const recipe::Recipe& recipe : bench::filter_suite()) {
                add(bench::measure(*now.engine, pattern, recipe, options));
            }
        }
        return nullptr;
    });
}

void Bench::set_threads(int threads) {
    options_.threads = threads;
    cancel();
    outdate();
}

void Bench::set_steps_apart(bool apart) {
    options_.steps_apart = apart;
    outdate();
}

void Bench::set_automatic(bool automatic) {
    automatic_ = automatic;
    make_way();
}

void Bench::set_held(bool held) {
    if (std::exchange(held_, held) != held) {
        make_way();
    }
}

void Bench::make_way() {
    if (is_unasked_) {
        timing_.cancel();
    }
    settled_.start();
}

void Bench::outdate() {
    if (kind_ != Kind::suite) {
        timing_.cancel();
    }
    steps_are_timed_ = false;
    settled_.start();
    Q_EMIT outdated();
}

void Bench::time_if_affordable() {
    if (!automatic_ || held_ || steps_are_timed_ || timing_.is_busy() || document_.photo() == nullptr) {
        return;
    }
    const recipe::Recipe& recipe = document_.steps().recipe();
    if (photos_since_edit_ > 1) {
        Q_EMIT gave_up(tr("A photo that you only look at is timed only on request."));
    } else if (std::ranges::any_of(recipe, &recipe::Step::may_run_network)) {
        Q_EMIT gave_up(tr("Networks are timed only on request."));
    } else if (document_.photo()->picture.pixels.block().bytes().size() > 512 * mebibyte) {
        // Timing holds four more images of the photo's size.
        Q_EMIT gave_up(tr("A photo this large is timed only on request."));
    } else {
        time_steps();
        is_unasked_ = true;
    }
}

} // namespace lorikeet::ui
