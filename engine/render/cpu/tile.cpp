#include "engine/render/cpu/tile.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/picture/picture_run.hpp"
#include "engine/render/tiler.hpp"

namespace lorikeet::render {
namespace {

/// Pixels read and written by one call of an operation: about what a core's second-level cache holds.
constexpr std::int64_t block_pixels = 80'000;
/// Operations on stored pixels need no copy of their block, so it only has to be small enough to share out.
constexpr std::int64_t stored_block_pixels = 1'500'000;

std::vector<Rect> blocks_of(const Pass& pass, const Rect& rect, std::int64_t most_pixels) {
    const auto touched = [&](const Rect& block) {
        // Starting a row costs as much as this many of its pixels.
        constexpr int row_start = 48;
        return double(pass.reads(block).grown(row_start / 2, 0).area() + block.grown(row_start / 2, 0).area());
    };
    return Tiler(rect, touched).all([&](const Rect& block, const Cut& cut) {
        // With a wide margin, halving mostly repeats work.
        return touched(block) <= double(most_pixels) || cut.growth > 1.3;
    });
}

CpuSurface stored_surface(const Rect& rect, Depth depth, bool opaque, int channels = 4) {
    CpuSurface surface{.rect = rect, .stored = filters::scratch_image(rect.size(), depth, channels)};
    surface.stored.set_opaque(opaque);
    return surface;
}

} // namespace

CpuTiles::CpuTiles(const Task& task)
    : task_(task), busy_ms_(task.plan.passes.size()), times_(PlanTimes::of_passes(task.plan.passes.size())) {
    for (std::size_t surface = 0; surface < task.plan.surface_count(); ++surface) {
        last_readers_.push_back(task.plan.last_reader(surface));
    }
}

CpuSurface CpuTiles::make_target(std::size_t pass, const CpuSurface& input, const Rect& rect) const {
    const std::vector<Pass>& passes = task_.plan.passes;
    const Pass& own = passes[pass];
    if (pass + 1 == passes.size()) {
        return {.rect = task_.region(), .stored = task_.output.pixels};
    }
    const std::size_t target = task_.plan.target_of(pass);
    const bool feeds_network = !network_regions_.empty() && std::ranges::any_of(passes, [&](const Pass& later) {
        return later.network() != nullptr && later.input == target;
    });
    // Networks take and make whole pixels.
    if (feeds_network || (own.network() != nullptr && own.pixel_stages.empty())) {
        return stored_surface(rect, Depth::f32, own.opaque());
    }
    return stays_stored(own, input) ? stored_surface(rect, input.stored.depth(), own.opaque(), input.stored.channels())
                                    : CpuSurface{.rect = rect, .planes = filters::Planes(rect, own.opaque() ? 3 : 4)};
}

void CpuTiles::render(const Rect& tile) {
    const Plan& plan = task_.plan;
    const std::vector<Rect> regions = plan.regions(tile);
    std::vector<CpuSurface> all(regions.size());
    std::ranges::transform(task_.leaves, all.begin(),
                           [](const ImagePart& leaf) { return CpuSurface{leaf.rect, leaf.pixels}; });
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        const Pass& pass = plan.passes[i];
        const Rect& rect = regions[plan.target_of(i)];
        const CpuSurface& target = all[plan.target_of(i)] = make_target(i, all[pass.input], rect);
        const PassSurfaces surfaces{all[pass.input], pass.base ? &all[*pass.base] : nullptr,
                                    pass.mask ? &all[*pass.mask] : nullptr, target};
        pass.network() != nullptr ? run_network(i, surfaces, rect) : run_blocks(i, pass, surfaces, rect);
        for (const std::size_t read : {pass.input, pass.base.value_or(pass.input), pass.mask.value_or(pass.input)}) {
            if (last_readers_[read] == i) {
                all[read] = {};
            }
        }
    }
}

void CpuTiles::run_blocks(std::size_t index, const Pass& pass, const PassSurfaces& surfaces, const Rect& rect) {
    const std::vector<Rect> blocks =
        blocks_of(pass, rect, stays_stored(pass, surfaces.input) ? stored_block_pixels : block_pixels);
    parallel_for(int(blocks.size()), [&](int block) {
        throw_if_stopped(task_.stop);
        const Stopwatch watch;
        run_pass(pass, surfaces, blocks[std::size_t(block)]);
        busy_ms_[index] += watch.milliseconds();
    });
}

void CpuTiles::run_network(std::size_t index, const PassSurfaces& surfaces, const Rect& rect) {
    const Pass& pass = task_.plan.passes[index];
    const Format& given = task_.plan.format_of(pass.input);
    ImagePart input{surfaces.input.stored, surfaces.input.rect};
    input.pixels.set_opaque(given.opaque);
    const CpuSurface made =
        pass.pixel_stages.empty() ? surfaces.target : stored_surface(rect, Depth::f32, pass.head->format.opaque);
    const Stopwatch watch;
    const nn::PictureReport report = nn::run_on_picture(task_.networks, {},
                                                        {.job = *pass.network(),
                                                         .picture = given.size,
                                                         .source = input,
                                                         .output = {made.stored_part(rect), rect},
                                                         .turn = task_.turn,
                                                         .stop = task_.stop,
                                                         .all_regions = network_regions_.at(index)});
    busy_ms_[index] += watch.milliseconds() * thread_count();
    for (std::size_t layer = 0; layer < report.layer_names.size(); ++layer) {
        times_.add_layer(index, layer, report.layer_names[layer], report.times.layer_ms[layer]);
    }
    if (!pass.pixel_stages.empty()) {
        run_blocks(index, {.result = pass.result, .pixel_stages = pass.pixel_stages},
                   {made, surfaces.base, surfaces.mask, surfaces.target}, rect);
    }
}

PlanTimes CpuTiles::busy_times() const {
    PlanTimes times = times_;
    times.pass_ms.assign(busy_ms_.begin(), busy_ms_.end());
    return times;
}

} // namespace lorikeet::render
