#include "engine/render/cpu_backend.hpp"

#include "engine/core/error.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/render/cpu_bytes.hpp"
#include "engine/render/cpu_pass.hpp"
#include "engine/render/tiler.hpp"

#include <atomic>
#include <numeric>

namespace lorikeet::render {
namespace {

/// Pixels read and written by one call of an operation: about what a core's second-level cache holds.
constexpr std::int64_t block_pixels = 80'000;
/// Operations on stored pixels need no copy of their block, so it only has to be small enough to share out.
constexpr std::int64_t stored_block_pixels = 1'500'000;
/// Intermediate pixels of a tile that one thread takes through every pass, and of a tile that all threads share.
constexpr std::int64_t own_tile_pixels = 700'000;
constexpr std::int64_t shared_tile_pixels = 12'000'000;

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

/// For each pass, summed over the threads.
using BusyTimes = std::vector<std::atomic<double>>;

void render_tile(const Task& task, const Rect& tile, BusyTimes& busy_ms) {
    const std::vector<Pass>& passes = task.plan.passes;
    const std::vector<Rect> regions = task.plan.regions(tile);
    std::vector<CpuSurface> surfaces(regions.size());
    surfaces.front() = {.rect = Rect::of(task.source.size()), .stored = task.source};
    surfaces.back() = {.rect = task.region, .stored = task.output};
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const Pass& pass = passes[i];
        const Rect& rect = regions[i + 1];
        if (i + 1 < passes.size()) {
            surfaces[i + 1] =
                stays_stored(pass, surfaces[i])
                    ? CpuSurface{.rect = rect, .stored = filters::scratch_image(rect.size(), task.source.depth())}
                    : CpuSurface{.rect = rect, .planes = filters::Planes(rect, pass.opaque ? 3 : 4)};
        }
        const std::vector<Rect> blocks =
            blocks_of(pass, rect, stays_stored(pass, surfaces[i]) ? stored_block_pixels : block_pixels);
        parallel_for(int(blocks.size()), [&](int block) {
            throw_if_stopped(task.stop);
            const Stopwatch watch;
            run_pass(pass, surfaces[i], pass.base ? &surfaces[*pass.base] : nullptr, blocks[std::size_t(block)],
                     surfaces[i + 1]);
            busy_ms[i] += watch.milliseconds();
        });
        for (std::size_t earlier = 1; earlier <= i; ++earlier) {
            if (!surfaces[earlier].rect.empty() && task.plan.last_reader(earlier) == i) {
                surfaces[earlier] = {};
            }
        }
    }
}

std::int64_t largest_intermediate(const Plan& plan, const Rect& tile) {
    const std::vector<Rect> regions = plan.regions(tile);
    std::int64_t largest = 0;
    for (std::size_t i = 1; i + 1 < regions.size(); ++i) {
        largest = std::max(largest, regions[i].area());
    }
    return largest;
}

struct TileChoice {
    Size size;
    /// The most work that it may cost, margins included, relative to the least possible.
    double overhead;
};

/// Best first.
std::vector<TileChoice> tile_choices(const Task& task) {
    const int strip_width = std::min(task.region.width, 8192);
    const Rect row_reads = task.plan.regions({task.region.x, task.region.y, strip_width, 1}).front();
    const CpuSurface source{.stored = task.source};
    std::vector<TileChoice> choices;
    // Strips read memory in order, unless the plan turns them into columns.
    if (row_reads.height == 1) {
        choices.push_back({{strip_width, divide_up(32'768, strip_width)}, 1.02});
    } else if (row_reads.width > row_reads.height &&
               std::ranges::all_of(task.plan.passes, [&](const Pass& pass) { return stays_stored(pass, source); })) {
        // OpenCV streams through rows, and is slow at their ends.
        choices.push_back({{strip_width, 80}, 1.15});
    }
    choices.insert(choices.end(), {{{256, 128}, 1.2}, {{512, 256}, 1.3}});
    return choices;
}

/// A tile size that stays in cache through every pass without repeating much work in its margins, if there is one.
std::optional<Size> own_tile_size(const Task& task) {
    const Rect& region = task.region;
    const double least_work = task.plan.work(region) / double(region.area());
    for (const auto& [size, overhead] : tile_choices(task)) {
        const Rect middle =
            Rect::of(size)
                .moved(region.x + (region.width - size.width) / 2, region.y + (region.height - size.height) / 2)
                .clamped(region);
        if (task.allows(middle) && region.area() >= middle.area() * thread_count() &&
            largest_intermediate(task.plan, middle) <= own_tile_pixels &&
            task.plan.work(middle) / double(middle.area()) <= least_work * overhead) {
            return size;
        }
    }
    return std::nullopt;
}

void give_way(const Task& task, double done, double total) {
    report_progress(task.on_progress, done, total);
    throw_if_stopped(task.stop);
    if (task.turn.should_yield()) {
        task.turn.yield();
    }
}

void render_tiles(const Task& task, BusyTimes& busy_ms) {
    const Rect& region = task.region;
    if (const ByteShortcut shortcut = find_byte_shortcut(task)) {
        const int batch = divide_up(2'000'000 * thread_count(), region.width);
        for (int top = region.y; top < region.bottom(); top += batch) {
            give_way(task, top - region.y, region.height);
            parallel_rows({region.width, std::min(batch, region.bottom() - top)},
                          [&](int row) { shortcut(region.x, top + row, region.width); });
        }
        busy_ms.back() = 1; // Its passes, if it has two, are of one step.
        return;
    }
    if (const std::optional<Size> size = own_tile_size(task)) {
        const int columns = divide_up(region.width, size->width);
        const int count = columns * divide_up(region.height, size->height);
        // Threads idle at the end of a batch, and urgent work waits for it; this keeps both small.
        const int batch = 48 * thread_count();
        for (int first = 0; first < count; first += batch) {
            give_way(task, first, count);
            parallel_for(std::min(batch, count - first), [&](int offset) {
                const int index = first + offset;
                render_tile(task,
                            Rect{region.x + index % columns * size->width, region.y + index / columns * size->height,
                                 size->width, size->height}
                                .clamped(region),
                            busy_ms);
            });
        }
        return;
    }
    const auto accept = [&](const Rect& tile, const Cut& cut) {
        return task.allows(tile) && (largest_intermediate(task.plan, tile) <= shared_tile_pixels || cut.growth > 1.6);
    };
    double done = 0;
    for (const Rect& tile : Tiler(region, [&](const Rect& part) { return task.plan.work(part); }).all(accept)) {
        give_way(task, done, double(region.area()));
        render_tile(task, tile, busy_ms);
        done += double(tile.area());
    }
}

} // namespace

std::vector<double> render_on_cpu(const Task& task) {
    BusyTimes busy_ms(task.plan.passes.size());
    const Stopwatch watch;
    render_tiles(task, busy_ms);
    std::vector<double> shares(busy_ms.begin(), busy_ms.end());
    const double factor = watch.milliseconds() / std::max(std::reduce(shares.begin(), shares.end()), 1e-9);
    for (double& share : shares) {
        share *= factor;
    }
    return shares;
}

} // namespace lorikeet::render
