#include "engine/bench/benchmark.hpp"

#include "engine/bench/compare.hpp"
#include "engine/bench/repetition.hpp"
#include "engine/core/text/text.hpp"
#include "engine/recipe/development.hpp"

#include <numeric>

namespace lorikeet::bench {
namespace {

std::optional<double> ratio(std::optional<double> a, std::optional<double> b) {
    return a && b && *b > 0 ? std::optional(*a / *b) : std::nullopt;
}

struct Sample {
    double wall_ms = 0;
    render::PlanTimes gpu;
    std::vector<render::StepTime> steps;
};

Runs summarise(const std::vector<Sample>& samples, double first_ms) {
    const auto [fastest, slowest] = std::ranges::minmax_element(samples, {}, &Sample::wall_ms);
    return {int(samples.size()), first_ms, fastest->wall_ms, slowest->wall_ms};
}

void add_step_times(Timing& timing, bool on_gpu, const std::vector<Sample>& samples, const BothLimits& limits) {
    const auto side = on_gpu ? &PartTime::gpu_ms : &PartTime::cpu_ms;
    const std::vector<render::StepTime>& steps = samples.front().steps;
    timing.steps.resize(steps.size());
    for (std::size_t i = 0; i < steps.size(); ++i) {
        timing.steps[i].name = steps[i].name;
        const double milliseconds = median(samples, [i](const Sample& s) { return s.steps.at(i).ms; });
        timing.steps[i].*side = milliseconds;
        (on_gpu ? timing.steps[i].gpu_limit : timing.steps[i].cpu_limit) =
            nearness(steps[i].effort, milliseconds, on_gpu ? limits.gpu : limits.cpu);
        render::NamedTimes layers = steps[i].layers;
        for (std::size_t j = 0; j < layers.size(); ++j) {
            layers[j].second = median(samples, [i, j](const Sample& s) { return s.steps.at(i).layers.at(j).second; });
        }
        add_layer_times(timing.steps[i].layers, side, layers);
    }
}

class Measurement {
public:
    Measurement(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe,
                const BenchmarkOptions& options)
        : engine_(engine), picture_(picture), recipe_(recipe), options_(options) {}

    io::Picture on_cpu(Timing& timing) {
        const render::Request request = options_.request(render::Backend::cpu, ordinary_);
        const double first_ms = run(picture_, request).wall_ms;
        const std::vector<Sample> samples = runs(picture_, request);
        timing.cpu_ms = median(samples, &Sample::wall_ms);
        timing.cpu_runs = summarise(samples, first_ms);
        timing.cpu_label = last_.device;
        add_step_times(timing, false, samples, options_.limits);
        return last_.picture;
    }

    io::Picture on_gpu(Timing& timing) {
        const std::shared_ptr<Allocator> pool = engine_.host_pool();
        const io::Picture pooled{clone(picture_.pixels, *pool), picture_.profile, picture_.sensor, picture_.optics};
        const render::Request overlapped = options_.request(render::Backend::gpu, pool);
        const double first_ms = run(pooled, overlapped).wall_ms;
        wake_up(engine_.scheduler().adapter(), [&] { run(pooled, overlapped); });
        time_parts(timing, pooled, overlapped);
        if (options_.unpooled) {
            const render::Request unpooled = options_.request(render::Backend::gpu, ordinary_);
            run(picture_, unpooled);
            timing.end_to_end_unpooled_ms = median(runs(picture_, unpooled), &Sample::wall_ms);
        }
        run(pooled, overlapped);
        const std::vector<Sample> samples = runs(pooled, overlapped);
        timing.end_to_end_ms = median(samples, &Sample::wall_ms);
        timing.end_to_end_runs = summarise(samples, first_ms);
        timing.timeline = timeline_of(
            std::ranges::find(samples, median(samples, &Sample::wall_ms), &Sample::wall_ms)->gpu.submissions);
        return last_.picture;
    }

private:
    void time_parts(Timing& timing, const io::Picture& pooled, render::Request request) {
        request.gpu.overlap = false;
        request.time_layers = true;
        run(pooled, request);
        const std::vector<Sample> samples = runs(pooled, request);
        timing.upload_ms = median(samples, [](const Sample& s) { return s.gpu.upload_ms; });
        timing.gpu_ms =
            median(samples, [](const Sample& s) { return std::reduce(s.gpu.pass_ms.begin(), s.gpu.pass_ms.end()); });
        timing.download_ms = median(samples, [](const Sample& s) { return s.gpu.download_ms; });
        for (std::size_t i = 0; i < last_.pass_names.size(); ++i) {
            timing.passes.emplace_back(last_.pass_names[i],
                                       median(samples, [i](const Sample& s) { return s.gpu.pass_ms[i]; }));
        }
        add_step_times(timing, true, samples, options_.limits);
    }

    Sample run(const io::Picture& picture, const render::Request& request) {
        last_ = {}; // Its memory goes back to the pool for this run.
        last_ = engine_.render(picture, recipe_, request);
        return {last_.wall_ms, last_.gpu, last_.steps};
    }

    std::vector<Sample> runs(const io::Picture& picture, const render::Request& request) {
        return repeat_warm([&] { return run(picture, request); }, options_.budget_ms);
    }

    render::Engine& engine_;
    const io::Picture& picture_;
    const recipe::Recipe& recipe_;
    const BenchmarkOptions& options_;
    /// Both back ends write to memory that was used before, so that neither pays for page faults.
    std::shared_ptr<Allocator> ordinary_ = make_pool(heap(), SIZE_MAX);
    render::Rendered last_;
};

} // namespace

std::string name_of(const recipe::Recipe& recipe) {
    std::vector<std::string> steps;
    for (const recipe::Step& step : recipe) {
        if (step.enabled) {
            steps.push_back(step.text());
        }
    }
    return steps.empty() ? "copy" : join(steps, " + ");
}

void add_layer_times(std::vector<PartTime>& parts, std::optional<double> PartTime::* side,
                     const render::NamedTimes& layers) {
    std::size_t next = 0;
    for (const auto& [name, milliseconds] : layers) {
        next += next == 0 || parts[next - 1].name != name ? 1 : 0;
        parts.resize(std::max(parts.size(), next), {name});
        parts[next - 1].*side = (parts[next - 1].*side).value_or(0) + milliseconds;
    }
}

std::optional<double> Timing::file_to_file_ms(render::Backend backend) const {
    std::optional<double> found;
    for (const Waits& device : waits) {
        if (const std::optional<Wait>& wait = device.of(Occasion::file);
            wait && device.adapter.has_value() == (backend == render::Backend::gpu)) {
            found = wait->ms;
        }
    }
    return found;
}

std::optional<double> Timing::compute_speedup() const {
    return ratio(cpu_ms, gpu_steps_ms());
}

std::optional<double> Timing::gpu_steps_ms() const {
    double sum = 0;
    for (const PartTime& step : steps) {
        sum += step.gpu_ms.value_or(0);
    }
    return gpu_ms ? std::optional(std::max(*gpu_ms, sum)) : std::nullopt;
}

std::optional<double> Timing::end_to_end_speedup() const {
    return ratio(cpu_ms, end_to_end_ms);
}

render::Request BenchmarkOptions::request(render::Backend backend, std::shared_ptr<Allocator> allocator) const {
    return {.allocator = std::move(allocator),
            .backend = backend,
            .may_fall_back = false,
            .threads = backend == render::Backend::cpu ? threads : std::nullopt,
            .priority = Priority::timing,
            .stop = stop,
            .optimise = !steps_apart};
}

Timing measure(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe,
               const BenchmarkOptions& options) {
    Timing timing{.name = name_of(recipe)};
    const io::Picture source = recipe::source_for(recipe, picture);
    Measurement measurement(engine, source, recipe, options);
    const bool has_gpu = engine.choice().adapter.has_value();
    io::Picture from_cpu;
    try {
        from_cpu = options.cpu ? measurement.on_cpu(timing) : io::Picture();
    } catch (const render::NoSoftwareDevice& error) {
        if (!has_gpu) {
            throw;
        }
        timing.warnings.emplace_back(error.what());
    }
    const io::Picture from_gpu = has_gpu ? measurement.on_gpu(timing) : io::Picture();
    if (from_cpu.pixels.empty() || from_gpu.pixels.empty()) {
        return timing;
    }
    timing.max_diff = largest_difference(from_cpu.pixels, from_gpu.pixels);
    timing.psnr = timing.max_diff > 0 ? psnr(from_cpu.pixels, from_gpu.pixels) : std::nullopt;
    if (options.keep_results) {
        timing.cpu_result = from_cpu;
        // What is kept must outlast a lost device.
        timing.gpu_result = {clone(from_gpu.pixels), from_gpu.profile};
    }
    return timing;
}

double median_time(const std::function<double()>& run, double budget_ms) {
    return median(repeat(run, budget_ms), std::identity());
}

} // namespace lorikeet::bench
