#include "engine/render/cpu_backend.hpp"

#include "engine/core/error.hpp"
#include "engine/core/parallel.hpp"
#include "engine/render/cpu_pass.hpp"
#include "engine/render/tiler.hpp"

namespace lorikeet::render {
namespace {

/// Pixels read and written by one call of an operation: about what a core's second-level cache holds.
constexpr std::int64_t block_pixels = 80'000;
/// Intermediate pixels of a tile that one thread takes through every pass, and of a tile that all threads share.
constexpr std::int64_t own_tile_pixels = 500'000;
constexpr std::int64_t shared_tile_pixels = 12'000'000;

std::vector<Rect> blocks_of(const Pass& pass, const Rect& rect) {
    const auto touched = [&](const Rect& block) {
        // Starting a row costs as much as this many of its pixels.
        constexpr int row_start = 48;
        return double(pass.reads(block).grown(row_start / 2, 0).area() + block.grown(row_start / 2, 0).area());
    };
    return Tiler(rect, touched).all([&](const Rect& block, double growth) {
        // With a wide margin, halving mostly repeats work.
        return touched(block) <= block_pixels || growth > 1.3;
    });
}

void render_tile(const Task& task, const Rect& tile) {
    const std::vector<Pass>& passes = task.plan.passes;
    const std::vector<Rect> regions = task.plan.regions(tile);
    std::vector<CpuSurface> surfaces(regions.size());
    surfaces.front() = {.rect = Rect::of(task.source.size()), .stored = task.source};
    surfaces.back() = {.rect = task.region, .stored = task.output};
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const Pass& pass = passes[i];
        const Rect& rect = regions[i + 1];
        if (i + 1 < passes.size()) {
            surfaces[i + 1] = {.rect = rect, .planes = filters::Planes(rect, pass.opaque ? 3 : 4)};
        }
        const std::vector<Rect> blocks = blocks_of(pass, rect);
        parallel_for(int(blocks.size()), [&](int block) {
            throw_if_stopped(task.stop);
            run_pass(pass, surfaces[i], pass.base ? &surfaces[*pass.base] : nullptr, blocks[std::size_t(block)],
                     surfaces[i + 1]);
        });
        for (std::size_t earlier = 1; earlier <= i; ++earlier) {
            if (surfaces[earlier].planes.channels() > 0 && task.plan.last_reader(earlier) == i) {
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

/// A tile size that stays in cache through every pass without repeating much work in its margins, if there is one.
std::optional<Size> own_tile_size(const Task& task) {
    const Rect& region = task.region;
    const double least_work = task.plan.work(region) / double(region.area());
    const int strip_width = std::min(region.width, 8192);
    // Strips read memory in order, unless the plan turns them into columns.
    const Size strip{strip_width, divide_up(32'768, strip_width)};
    const bool in_rows = task.plan.regions(Rect{region.x, region.y, strip.width, 1})[0].height == 1;
    for (const auto& [size, allowed_overhead] : {std::pair{strip, in_rows ? 1.02 : 0},
                                                 std::pair{Size{256, 128}, 1.2}, std::pair{Size{512, 256}, 1.3}}) {
        const Rect middle = Rect{region.x + (region.width - size.width) / 2, region.y + (region.height - size.height) / 2,
                                 size.width, size.height}
                                .clamped(region);
        if (task.allows(middle) && region.area() >= middle.area() * thread_count() &&
            largest_intermediate(task.plan, middle) <= own_tile_pixels &&
            task.plan.work(middle) / double(middle.area()) <= least_work * allowed_overhead) {
            return size;
        }
    }
    return std::nullopt;
}

void give_way(const Task& task) {
    if (task.turn.should_yield()) {
        task.turn.yield();
    }
}

} // namespace

void render_on_cpu(const Task& task) {
    const Rect& region = task.region;
    if (const std::optional<Size> size = own_tile_size(task)) {
        const int columns = divide_up(region.width, size->width);
        const int count = columns * divide_up(region.height, size->height);
        // Threads idle at the end of a batch, and urgent work waits for it; this keeps both small.
        const int batch = 48 * thread_count();
        for (int first = 0; first < count; first += batch) {
            give_way(task);
            parallel_for(std::min(batch, count - first), [&](int offset) {
                const int index = first + offset;
                render_tile(task, Rect{region.x + index % columns * size->width,
                                       region.y + index / columns * size->height, size->width, size->height}
                                      .clamped(region));
            });
        }
        return;
    }
    const auto accept = [&](const Rect& tile, double growth) {
        return task.allows(tile) && (largest_intermediate(task.plan, tile) <= shared_tile_pixels || growth > 1.6);
    };
    for (const Rect& tile : Tiler(region, [&](const Rect& part) { return task.plan.work(part); }).all(accept)) {
        give_way(task);
        render_tile(task, tile);
    }
}

} // namespace lorikeet::render
