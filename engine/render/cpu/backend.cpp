#include "engine/render/cpu/backend.hpp"

#include "engine/core/error.hpp"
#include "engine/core/stopwatch.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/render/cpu/bytes.hpp"
#include "engine/render/cpu/tile.hpp"
#include "engine/render/network_tiles.hpp"
#include "engine/render/tiler.hpp"

#include <numeric>

namespace lorikeet::render {
namespace {

/// The most intermediate pixels of a tile that one thread takes through every pass.
constexpr std::int64_t own_tile_pixels = 700'000;

struct TileChoice {
    Size size;
    /// The most work that it may cost, margins included, relative to the least possible.
    double overhead;
};

/// Best first.
std::vector<TileChoice> tile_choices(const Task& task) {
    const int strip_width = std::min(task.region().width, 8192);
    const Rect row_reads = task.plan.regions({task.region().x, task.region().y, strip_width, 1}).front();
    const CpuSurface source{.stored = task.leaves.front().pixels};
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
    const Rect& region = task.region();
    const double least_work = task.plan.work(region) / double(region.area());
    for (const auto& [size, overhead] : tile_choices(task)) {
        const Rect middle =
            Rect::of(size)
                .moved(region.x + (region.width - size.width) / 2, region.y + (region.height - size.height) / 2)
                .clamped(region);
        if (task.allows(middle) && region.area() >= middle.area() * thread_count() &&
            task.plan.largest_intermediate(middle) <= own_tile_pixels &&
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

void render_in_turn(const Task& task, CpuTiles& tiles, const std::vector<Rect>& rects) {
    double done = 0;
    for (const Rect& tile : rects) {
        give_way(task, done, double(task.region().area()));
        tiles.render(tile);
        done += double(tile.area());
    }
}

void render_with_networks(const Task& task, CpuTiles& tiles) {
    const Plan& plan = task.plan;
    const NetworkTiles grid(plan, task.region(), false, std::bind_front(&Task::allows, &task));
    for (std::size_t i = 0; i < plan.passes.size(); ++i) {
        if (plan.passes[i].network() != nullptr) {
            tiles.announce(i, grid.regions_of(i));
        }
    }
    render_in_turn(task, tiles, grid.tiles());
}

void render_tiles(const Task& task, CpuTiles& tiles) {
    const Rect& region = task.region();
    if (task.plan.network_count() > 0) {
        render_with_networks(task, tiles);
        return;
    }
    if (const ByteShortcut shortcut = find_byte_shortcut(task)) {
        const int batch = divide_up(2'000'000 * thread_count(), region.width);
        for (int top = region.y; top < region.bottom(); top += batch) {
            give_way(task, top - region.y, region.height);
            parallel_rows({region.width, std::min(batch, region.bottom() - top)},
                          [&](int row) { shortcut(region.x, top + row, region.width); });
        }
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
                tiles.render(Rect{region.x + index % columns * size->width, region.y + index / columns * size->height,
                                  size->width, size->height}
                                 .clamped(region));
            });
        }
        return;
    }
    const auto accept = [&](const Rect& tile, const Cut& cut) {
        return task.allows(tile) && (task.plan.largest_intermediate(tile) <= shared_tile_pixels || cut.growth > 1.6);
    };
    render_in_turn(task, tiles, Tiler(region, [&](const Rect& part) { return task.plan.work(part); }).all(accept));
}

} // namespace

PlanTimes render_on_cpu(const Task& task) {
    CpuTiles tiles(task);
    const Stopwatch watch;
    render_tiles(task, tiles);
    PlanTimes times = tiles.busy_times();
    times.pass_ms.back() += 1e-9; // A shortcut's passes, if it has two, are of one step.
    const double factor = watch.milliseconds() / std::reduce(times.pass_ms.begin(), times.pass_ms.end());
    for (double& share : times.pass_ms) {
        share *= factor;
    }
    return times;
}

} // namespace lorikeet::render
