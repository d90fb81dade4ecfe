#include "ui/timing/state/bench.hpp"

#include "engine/bench/model_benchmark.hpp"
#include "engine/bench/tensor_benchmark.hpp"
#include "engine/bench/workloads.hpp"
#include "engine/core/text/text.hpp"

#include <fmt/format.h>

namespace lorikeet::ui {
using bench::BenchmarkOptions;
using bench::Report;

Bench::Bench(Document& document, const Preferences& preferences) : document_(document), preferences_(preferences) {
    // Timing takes over the machine, so it waits until the user pauses.
    settled_.setSingleShot(true);
    settled_.setInterval(700);
    connect(&settled_, &QTimer::timeout, this, &Bench::time_if_affordable);
    connect(&document, &Document::changed, this, &Bench::outdate);
    connect(&document, &Document::opened, this, [this] { ++photos_since_edit_; });
    connect(&document.steps(), &StepStack::edited_photo, this, [this] { photos_since_edit_ = 1; });
    connect(&document.device(), &Device::changed, this, &Bench::forget_devices);
    connect(&timing_, &Worker::busy_changed, this, &Bench::state_changed);
    connect(&timing_, &Worker::failed, this, &Bench::gave_up);
}

std::optional<Bench::Kind> Bench::running() const {
    return timing_.is_busy() ? std::optional(kind_) : std::nullopt;
}

const std::vector<render::DeviceChoice>& Bench::devices() {
    if (devices_.empty()) {
        const render::DeviceChoice& own = document_.device().engine()->choice();
        devices_ =
            own.backend == render::Backend::gpu ? std::vector{own} : render::choose_gpus("auto", gpu::adapters());
        devices_.emplace(devices_.begin());
    }
    return devices_;
}

void Bench::set_devices(std::vector<render::DeviceChoice> devices) {
    devices_ = std::move(devices);
    forget_devices();
}

void Bench::forget_devices() {
    outdate();
    photos_since_edit_ = 1;
    limits_ = {};
    engines_.clear();
}

const Bench::Engines& Bench::engines() {
    if (engines_.empty()) {
        std::ranges::transform(devices(), std::back_inserter(engines_),
                               std::bind_front(&Device::engine_for, &document_.device()));
    }
    return engines_;
}

std::shared_ptr<render::Engine> Bench::vulkan_or_cpu_engine() {
    return engines().back()->choice().adapter ? engines().back() : engines().front();
}

void Bench::start(Kind kind, Run run) {
    cancel();
    if (kind != Kind::suite && document_.photo() == nullptr) {
        return;
    }
    kind_ = kind;
    is_unasked_ = false;
    Snapshot now = document_.snapshot();
    now.engine = vulkan_or_cpu_engine();
    Report report = Report::of(*now.engine, options_);
    report.photo = kind != Kind::suite ? to_utf8(document_.file().filename()) : "";
    timing_.append([run = std::move(run), now, report, given = options_](const std::stop_token& stop) {
        BenchmarkOptions options = given;
        options.stop = stop;
        return run(now, options, report);
    });
}

void Bench::cancel() {
    settled_.stop();
    timing_.cancel();
}

bench::WaitOptions Bench::wait_options() const {
    const io::FormatInfo* format = io::find_format(preferences_.export_format.toStdString());
    format = format != nullptr ? format : io::find_format(to_utf8(document_.file().extension()));
    bench::WaitOptions how{format != nullptr ? format->format : io::Format::jpeg, preferences_.export_quality,
                           document_.device().codec()};
    how.canvas = canvas_.area() > 0 ? canvas_ : how.canvas;
    return how;
}

void Bench::time_steps() {
    time_steps(bench::WaitOptions().batch_budget_ms);
}

void Bench::time_steps(double batch_budget_ms) {
    bench::WaitOptions how = wait_options();
    how.batch_budget_ms = batch_budget_ms;
    const bool has_networks = std::ranges::any_of(document_.steps().recipe(), &recipe::Step::may_run_network);
    start(Kind::steps, [=, this, all = engines(), shown = document_.device().engine(), file = document_.file(),
                        limits = limits_.at(has_networks ? 1 : 0)](const Snapshot& now, BenchmarkOptions options,
                                                                   Report report) {
        const io::Picture& picture = now.photo->picture;
        const auto stand_in = file.is_absolute() ? nullptr : std::make_unique<bench::StandIn>(picture, options.stop);
        bench::Timing waited{.name = bench::name_of(now.recipe)};
        for (const std::shared_ptr<render::Engine>& engine : all) {
            try {
                waited.waits.push_back(bench::measure_waits(engine, stand_in ? stand_in->file() : file, picture,
                                                            now.recipe, how, options));
            } catch (const Error& error) {
                throw_if_stopped(options.stop);
                add_new(waited.warnings, {error.what()});
            }
            if (engine != shown) {
                engine->clear_cache();
            }
        }
        report.size = picture.pixels.size();
        report.rows = {waited};
        timing_.post(options.stop, [this, report] { Q_EMIT waits_timed(report); });

        report.limits = options.limits = limits ? *limits : bench::measure_limits(*now.engine, options, has_networks);
        options.keep_results = true;
        report.rows = {bench::measure(*now.engine, picture, now.recipe, options)};
        report.rows.front().waits = waited.waits;
        add_new(report.rows.front().warnings, waited.warnings);
        return [=, this] {
            limits_.at(has_networks ? 1 : 0) = report.limits;
            steps_are_timed_ = true;
            Q_EMIT steps_timed(report);
        };
    });
}

void Bench::race(const bench::Sweep& sweep, Size picture_size) {
    if (!vulkan_or_cpu_engine()->choice().adapter) {
        Q_EMIT gave_up(tr("A race needs a second device."));
        return;
    }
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
    limits_ = {};
    outdate();
}

void Bench::set_steps_apart(bool apart) {
    options_.steps_apart = apart;
    outdate();
}

void Bench::set_automatic(bool automatic) {
    if (std::exchange(automatic_, automatic) != automatic) {
        photos_since_edit_ = std::min(photos_since_edit_, 1);
        make_way();
    }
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
    timing_.cancel();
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
        Q_EMIT gave_up(tr("Press Start to time this photo."));
    } else if (std::ranges::any_of(recipe, &recipe::Step::may_run_network)) {
        Q_EMIT gave_up(tr("A network takes a while to time, so press Start."));
    } else if (document_.photo()->picture.pixels.block().bytes().size() > 512 * mebibyte) {
        // Timing holds four more images of the photo's size.
        Q_EMIT gave_up(tr("A photo this large takes a while to time, so press Start."));
    } else {
        time_steps(0); // A long batch would wear the disk for nothing.
        is_unasked_ = true;
    }
}

} // namespace lorikeet::ui
