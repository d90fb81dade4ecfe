#include "engine/bench/waits/measure_waits.hpp"

#include "engine/batch/file_processor.hpp"
#include "engine/bench/race.hpp"
#include "engine/bench/repetition.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>

#include <numeric>
#include <random>

namespace lorikeet::bench {
namespace {

namespace fs = std::filesystem;
using Kind = Stage::Kind;
using render::Backend;

/// A run this long is not repeated: what it compiles and allocates no longer counts.
constexpr double long_run_ms = 3000;

/// The temporary folder may be in memory, where writing costs less than it would for an export.
fs::path scratch_folder() {
    try {
        return PendingFile(platform::cache_folder() / "timing", IfExists::replace).destination().parent_path();
    } catch (const FileError&) {
        return fs::temp_directory_path();
    }
}

Stage stage(Kind kind, double milliseconds, bool on_gpu = false) {
    return {kind, std::string(stage_names.at(std::size_t(kind))), milliseconds, on_gpu};
}

/// A GPU's steps are timed by its own clock, and the rest of the render is the way there and back.
std::vector<Stage> stages_of(const std::vector<render::StepTime>& steps, double render_ms, bool on_gpu) {
    const double steps_ms =
        std::transform_reduce(steps.begin(), steps.end(), 1e-9, std::plus(), std::mem_fn(&render::StepTime::ms));
    std::vector<Stage> stages;
    if (on_gpu) {
        stages.push_back(stage(Kind::copy, std::max(render_ms - steps_ms, 0.0), true));
    }
    for (const render::StepTime& step : steps) {
        stages.push_back({Kind::step, step.name, on_gpu ? step.ms : step.ms * render_ms / steps_ms, on_gpu});
    }
    return stages;
}

std::vector<Stage> stages_of(const batch::BatchResult& result, bool on_gpu) {
    std::vector<Stage> stages = stages_of(result.steps, result.render_ms, on_gpu);
    stages.insert(stages.begin(), {stage(Kind::read, result.open_ms),
                                   stage(Kind::decode, result.read_ms, result.decoder == Backend::gpu)});
    stages.insert(stages.end(), {stage(Kind::encode, result.write_ms - result.store_ms, result.encoder == Backend::gpu),
                                 stage(Kind::write, result.store_ms)});
    return stages;
}

Wait shared_out(double total_ms, std::vector<Stage> stages, int timed) {
    const double sum = std::transform_reduce(stages.begin(), stages.end(), 1e-9, std::plus(), std::mem_fn(&Stage::ms));
    for (Stage& each : stages) {
        each.ms *= total_ms / sum;
    }
    return {total_ms, std::move(stages), timed};
}

Wait median_run(const std::function<Wait()>& run, double budget_ms) {
    std::vector runs{run()};
    if (runs.front().ms < long_run_ms) {
        runs = repeat_warm(run, budget_ms);
    }
    std::ranges::sort(runs, {}, &Wait::ms);
    Wait middle = runs[runs.size() / 2];
    middle.timed = int(runs.size());
    return middle;
}

/// Moves the first slider that has no network after it.
Wait time_frames(render::Engine& engine, const io::Picture& picture, recipe::Recipe recipe, Size canvas,
                 const BenchmarkOptions& options) {
    const auto is_network = [](const recipe::Step& step) { return step.enabled && step.filter().network != nullptr; };
    const auto is_unfit = [&](const Sweep& sweep) {
        return recipe[sweep.step].param(sweep.param).type != filters::ParamType::number ||
               std::any_of(recipe.begin() + std::ptrdiff_t(sweep.step), recipe.end(), is_network);
    };
    if (std::ranges::all_of(sweeps_of(recipe), is_unfit)) {
        recipe::append(recipe, recipe::Step::parse("exposure"));
    }
    std::vector<Sweep> sweeps = sweeps_of(recipe);
    std::erase_if(sweeps, is_unfit);
    recipe::Step& step = recipe[sweeps.front().step];
    const filters::Param param = step.param(sweeps.front().param);
    const double value = step.settings().number(param.name);
    const double nudge = (value - param.min < param.max - value ? 1e-5 : -1e-5) * (param.max - param.min);

    const Backend backend = engine.choice().backend;
    const Size size = render::output_size(recipe, picture.pixels.size());
    render::Request request = options.request(backend, engine.result_pool());
    request.scale = std::min({1.0, double(canvas.width) / size.width, double(canvas.height) / size.height});
    request.depth = Depth::u8;
    request.edited = sweeps.front().step;
    request.cached = request.allows_draft = request.optimise = true;
    engine.render(picture, recipe, request); // The window has this frame before a slider moves.
    int moves = 0;
    return median_run(
        [&] {
            step.set(param.name, value + nudge * ++moves);
            const render::Rendered frame = engine.render(picture, recipe, request);
            return shared_out(frame.wall_ms, stages_of(frame.steps, frame.wall_ms, backend == Backend::gpu), 1);
        },
        options.budget_ms);
}

class Exports {
public:
    Exports(const std::shared_ptr<render::Engine>& engine, const fs::path& file, const recipe::Recipe& recipe,
            const WaitOptions& how, const BenchmarkOptions& options)
        : on_gpu_(engine->choice().backend == Backend::gpu), threads_(on_gpu_ ? std::nullopt : options.threads),
          stop_(options.stop), item_{file, scratch_folder() / "timing", how.format},
          list_({item_.output.parent_path()}), processor_(batch::Engines::only(engine),
                                                          {.recipe = recipe,
                                                           .quality = how.quality,
                                                           .codec = how.codec,
                                                           .existing = batch::Existing::overwrite,
                                                           .discards_results = true},
                                                          list_) {}

    Wait one() {
        const ThreadLimit limit(threads_);
        const Stopwatch watch;
        const batch::BatchResult result = processor_.process(item_, 1, stop_);
        if (result.status != batch::Status::ok) {
            throw Error(result.reason);
        }
        return shared_out(watch.milliseconds(), stages_of(result, on_gpu_), 1);
    }

    Wait hundred(const Wait& single, double budget_ms) {
        const ThreadLimit limit(threads_);
        if (single.ms > long_run_ms && single.ms_of(Kind::step) > 0.8 * single.ms) {
            // The steps keep the device busy, so a batch only hides the rest.
            std::vector<Stage> steps = single.stages;
            std::erase_if(steps, [](const Stage& each) { return each.kind != Kind::step; });
            return shared_out(batch_files * single.ms_of(Kind::step), steps, 0);
        }
        const int jobs = processor_.useful_jobs();
        const int round = std::min(jobs > thread_count() + 1 ? jobs : thread_count(), batch_files);
        const Wait first = many(round, jobs);
        const int affordable = int(std::min(budget_ms / first.ms, 1.0) * batch_files);
        return affordable < 2 * round ? first
                                      : many(affordable < batch_files ? affordable / round * round : affordable, jobs);
    }

private:
    /// As a batch does it: each thread takes a file from start to end. The time is scaled to a hundred.
    Wait many(int files, int jobs) {
        std::vector<Wait> each(files);
        std::atomic<int> next = 0;
        const Stopwatch watch;
        std::vector<std::future<void>> running(std::min(jobs, files));
        std::ranges::generate(running, [&] {
            return std::async(std::launch::async, for_this_host([&] {
                                  for (int i = next++; i < files; i = next++) {
                                      each[i] = one();
                                  }
                              }));
        });
        std::ranges::for_each(running, &std::future<void>::get);
        std::vector<Stage> stages = each.front().stages;
        for (const Wait& wait : std::span(each).subspan(1)) {
            for (std::size_t i = 0; i < std::min(stages.size(), wait.stages.size()); ++i) {
                stages[i].ms += wait.stages[i].ms;
            }
        }
        return shared_out(watch.milliseconds() * batch_files / files, stages, files);
    }

    bool on_gpu_;
    std::optional<int> threads_;
    std::stop_token stop_;
    batch::BatchItem item_;
    batch::BatchList list_;
    batch::FileProcessor processor_;
};

} // namespace

Waits measure_waits(const std::shared_ptr<render::Engine>& engine, const fs::path& file, const io::Picture& picture,
                    const recipe::Recipe& recipe, const WaitOptions& how, const BenchmarkOptions& options) {
    const render::DeviceChoice& choice = engine->choice();
    Exports exports(engine, file, recipe, how, options);
    const Wait single = median_run([&] { return exports.one(); }, options.budget_ms);
    Waits waits{choice.backend == Backend::gpu ? choice.adapter : std::nullopt,
                std::string(io::info(how.format).name),
                {single}};
    if (how.canvas) {
        waits.all = {single, time_frames(*engine, picture, recipe, *how.canvas, options),
                     exports.hundred(single, how.batch_budget_ms)};
    }
    return waits;
}

StandIn::StandIn(const io::Picture& picture, const std::stop_token& stop)
    : file_(fs::temp_directory_path() / fmt::format("lorikeet-{:08x}.jpg", std::random_device()())) {
    PendingFile pending(file_, IfExists::fail);
    io::save_photo(picture, {}, {.format = io::Format::jpeg, .stop = stop}, pending);
}

StandIn::~StandIn() {
    std::error_code ignored;
    fs::remove(file_, ignored);
}

} // namespace lorikeet::bench
