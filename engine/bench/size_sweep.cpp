#include "engine/bench/size_sweep.hpp"

#include "engine/bench/workloads.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/recipe/development.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {
namespace {

bool fits(const recipe::Recipe& recipe, Size size) {
    try {
        render::output_size(recipe, size);
        return true;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

bool sweep_sizes(render::Engine& engine, const io::Picture& picture, const recipe::Recipe& recipe,
                 BenchmarkOptions options, double total_ms, const std::function<void(const SizedTiming&)>& report) {
    const io::Picture source = recipe::source_for(recipe, picture);
    options.unpooled = false;
    options.budget_ms = std::min(options.budget_ms, total_ms / 200);
    const Stopwatch watch;
    double ms_a_megapixel = 0;
    for (const double megapixels : sweep_megapixels) {
        const Size size = Size{3, 2}.scaled(std::sqrt(megapixels * 1e6 / 6));
        if (!fits(recipe, size)) {
            continue;
        }
        if (watch.milliseconds() + ms_a_megapixel * megapixels > total_ms) {
            return false;
        }
        Timing timing = measure(engine, {repeated(source.pixels, size), source.profile, source.sensor, source.optics},
                                recipe, options);
        // The fewest runs that measure() makes on each side, warm-ups included.
        ms_a_megapixel = (4 * timing.cpu_ms.value_or(0) + 9 * timing.end_to_end_ms.value_or(0)) / megapixels;
        timing.name = fmt::format("{} MP ({}x{})", megapixels, size.width, size.height);
        timing.steps.clear();
        report({megapixels, std::move(timing)});
    }
    return true;
}

std::optional<double> crossover(const std::vector<SizedTiming>& sweep) {
    const auto lead = [&](std::size_t i) { return std::log(sweep[i].timing.end_to_end_speedup().value_or(1e-9)); };
    std::size_t first_win = sweep.size();
    while (first_win > 0 && lead(first_win - 1) > 0) {
        --first_win;
    }
    if (first_win == sweep.size()) {
        return std::nullopt;
    }
    if (first_win == 0) {
        return sweep.front().megapixels;
    }
    // Where the two lines meet on a log-log chart.
    const double share = lead(first_win - 1) / (lead(first_win - 1) - lead(first_win));
    return std::exp(std::lerp(std::log(sweep[first_win - 1].megapixels), std::log(sweep[first_win].megapixels), share));
}

} // namespace lorikeet::bench
