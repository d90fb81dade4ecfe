#include "engine/bench/race.hpp"

#include "engine/bench/repetition.hpp"

#include <numeric>

namespace lorikeet::bench {
namespace {

using filters::ParamType;

recipe::Recipe at_share(recipe::Recipe recipe, const Sweep& sweep, double share) {
    recipe::Step& step = recipe.at(sweep.step);
    const double value = std::lerp(sweep.from, sweep.to, share);
    step.set(sweep.param, step.param(sweep.param).type == ParamType::integer ? std::round(value) : value);
    return recipe;
}

/// However few frames are taken, they are spread over the sweep.
double share_of_frame(std::size_t frame) {
    return std::fmod(0.5 + double(frame) * std::numbers::phi, 1);
}

std::vector<Image> record_pictures(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe,
                                   const Sweep& sweep, Size fit, render::Request request) {
    constexpr int count = 48;
    const Size size = render::output_size(recipe, picture.pixels.size());
    request.scale = std::min({1.0, double(fit.width) / size.width, double(fit.height) / size.height});
    const Size scaled = size.scaled(request.scale);
    const int half = divide_up(scaled.width, 2);
    request.region = Rect{request.backend == render::Backend::cpu ? 0 : scaled.width - half, 0, half, scaled.height};
    request.depth = Depth::u8;
    request.cached = true;
    request.allocator = nullptr;
    std::vector<Image> pictures;
    for (int i = 0; i < count; ++i) {
        recipe::Recipe steps = at_share(recipe, sweep, (i + 0.5) / count);
        steps.push_back(recipe::Step::parse("convert-profile"));
        pictures.push_back(engine.render(picture, steps, request).picture.pixels);
    }
    return pictures;
}

} // namespace

std::vector<Sweep> sweeps_of(const recipe::Recipe& recipe) {
    std::vector<Sweep> sweeps;
    for (std::size_t i = 0; i < recipe.size(); ++i) {
        const recipe::Step& step = recipe[i];
        if (!step.enabled || step.filter().output_size != nullptr || step.filter().network != nullptr) {
            continue;
        }
        for (const filters::Param& param : step.params()) {
            if (param.type != ParamType::number && param.type != ParamType::integer) {
                continue;
            }
            const double start = param.neutral ? std::get<double>(*param.neutral) : param.min;
            const double value = step.settings().number(param.name);
            sweeps.push_back(value != start ? Sweep{i, param.name, start, value}
                                            : Sweep{i, param.name, param.min, param.max});
        }
    }
    return sweeps;
}

double Racer::frames_a_second() const {
    return 1000 * double(frame_ms.size()) / std::reduce(frame_ms.begin(), frame_ms.end());
}

Racer::Progress Racer::after(double elapsed_ms) const {
    const double lap_ms = std::reduce(frame_ms.begin(), frame_ms.end());
    const double laps = std::floor(elapsed_ms / lap_ms);
    double clock = laps * lap_ms;
    Progress progress{std::int64_t(laps) * std::ssize(frame_ms), std::max(clock - frame_ms.back(), 0.0)};
    for (const double duration : frame_ms) {
        if (clock + duration > elapsed_ms) {
            break;
        }
        progress = {progress.frames + 1, clock};
        clock += duration;
    }
    return progress;
}

Race record_race(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe, const Sweep& sweep,
                 Size picture_size, const BenchmarkOptions& options) {
    const gpu::Adapter& adapter = engine.scheduler().adapter();
    const std::shared_ptr<Allocator> pool = engine.host_pool();
    const io::Picture pooled{clone(picture.pixels, *pool), picture.profile, picture.sensor, picture.optics};
    const render::Request on_cpu = options.request(render::Backend::cpu, make_pool(heap(), SIZE_MAX));
    const render::Request on_gpu = options.request(render::Backend::gpu, pool);
    const auto frame = [&](const render::Request& request, std::size_t index) {
        const io::Picture& source = request.backend == render::Backend::gpu ? pooled : picture;
        return engine.render(source, at_share(recipe, sweep, share_of_frame(index)), request).wall_ms;
    };
    const auto take_turn = [&](Racer& racer, const render::Request& request) {
        const Stopwatch watch;
        do {
            racer.frame_ms.push_back(frame(request, racer.frame_ms.size()));
        } while (watch.milliseconds() < options.budget_ms);
    };

    Race race;
    frame(on_cpu, 0);
    frame(on_gpu, 0);
    constexpr int turns = 3;
    for (int turn = 0; turn < turns; ++turn) {
        take_turn(race.cpu, on_cpu);
        wake_up(adapter, [&] { frame(on_gpu, 0); });
        take_turn(race.gpu, on_gpu);
    }
    race.cpu.pictures = record_pictures(engine, picture, recipe, sweep, picture_size, on_cpu);
    race.gpu.pictures = record_pictures(engine, picture, recipe, sweep, picture_size, on_gpu);
    return race;
}

} // namespace lorikeet::bench
