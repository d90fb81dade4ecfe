#include "engine/jobs/benchmark.hpp"

#include "engine/core/text.hpp"
#include "engine/jobs/repetition.hpp"

#include <numeric>

namespace lorikeet::jobs {
namespace {

std::optional<double> ratio(std::optional<double> a, std::optional<double> b) {
    return a && b && *b > 0 ? std::optional(*a / *b) : std::nullopt;
}

std::string name_of(const filters::Recipe& recipe) {
    std::vector<std::string> steps;
    for (const filters::Step& step : recipe) {
        if (step.enabled) {
            steps.push_back(step.text());
        }
    }
    return steps.empty() ? "copy" : join(steps, " + ");
}

class Measurement {
public:
    Measurement(render::Renderer& renderer, const io::Picture& picture, const filters::Recipe& recipe,
                const BenchmarkOptions& options)
        : renderer_(renderer), picture_(picture), recipe_(recipe), options_(options) {}

    Image on_cpu(Timing& timing) {
        timing.cpu_ms = wall_time(picture_, request(render::Backend::cpu, ordinary_));
        timing.cpu_label = last_.device;
        return last_.picture.pixels;
    }

    Image on_gpu(Timing& timing) {
        const std::shared_ptr<Allocator> pool = renderer_.host_pool();
        const io::Picture pooled{clone(picture_.pixels, *pool), picture_.profile};
        wake_up(renderer_.scheduler().adapter(), [&] { run(pooled, request(render::Backend::gpu, pool)); });
        render::Request apart = request(render::Backend::gpu, pool);
        apart.gpu.overlap = false;
        using Times = render::GpuTimes;
        const std::vector<Times> parts = repeat([&] { return run(pooled, apart).gpu; }, options_.budget_ms);
        timing.upload_ms = median(parts, &Times::upload_ms);
        timing.gpu_ms = median(parts, [](const Times& t) { return std::reduce(t.pass_ms.begin(), t.pass_ms.end()); });
        timing.download_ms = median(parts, &Times::download_ms);
        for (std::size_t i = 0; i < last_.pass_names.size(); ++i) {
            timing.passes.emplace_back(last_.pass_names[i],
                                       median(parts, [i](const Times& t) { return t.pass_ms[i]; }));
        }
        if (options_.unpooled) {
            timing.end_to_end_unpooled_ms = wall_time(picture_, request(render::Backend::gpu, ordinary_));
        }
        timing.end_to_end_ms = wall_time(pooled, request(render::Backend::gpu, pool));
        return last_.picture.pixels;
    }

private:
    [[nodiscard]] render::Request request(render::Backend backend, std::shared_ptr<Allocator> allocator) const {
        return {.allocator = std::move(allocator),
                .backend = backend,
                .may_fall_back = false,
                .priority = Priority::timing,
                .stop = options_.stop};
    }

    const render::Rendered& run(const io::Picture& picture, const render::Request& request) {
        last_ = {}; // Its memory goes back to the pool for this run.
        return last_ = renderer_.render(picture, recipe_, request);
    }

    double wall_time(const io::Picture& picture, const render::Request& request) {
        return median_time([&] { return run(picture, request).wall_ms; }, options_.budget_ms);
    }

    render::Renderer& renderer_;
    const io::Picture& picture_;
    const filters::Recipe& recipe_;
    const BenchmarkOptions& options_;
    /// Both back ends write to memory that was used before, so that neither pays for page faults.
    std::shared_ptr<Allocator> ordinary_ = make_pool(heap(), SIZE_MAX);
    render::Rendered last_;
};

} // namespace

std::optional<double> Timing::compute_speedup() const {
    return ratio(cpu_ms, gpu_ms);
}

std::optional<double> Timing::end_to_end_speedup() const {
    return ratio(cpu_ms, end_to_end_ms);
}

Timing measure(render::Renderer& renderer, const io::Picture& picture, const filters::Recipe& recipe,
               const BenchmarkOptions& options) {
    Timing timing{.name = name_of(recipe)};
    Measurement measurement(renderer, picture, recipe, options);
    const bool has_gpu = renderer.choice().adapter.has_value();
    Image from_cpu;
    try {
        from_cpu = options.cpu ? measurement.on_cpu(timing) : Image();
    } catch (const render::NoSoftwareDevice& error) {
        if (!has_gpu) {
            throw;
        }
        timing.warnings.emplace_back(error.what());
    }
    const Image from_gpu = has_gpu ? measurement.on_gpu(timing) : Image();
    if (!from_cpu.empty() && !from_gpu.empty()) {
        timing.max_diff = largest_difference(from_cpu, from_gpu);
    }
    return timing;
}

double median_time(const std::function<double()>& run, double budget_ms) {
    return median(repeat(run, budget_ms), std::identity());
}

} // namespace lorikeet::jobs
