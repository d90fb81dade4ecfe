#include "engine/render/gpu/backend.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/gpu/error.hpp"
#include "engine/render/gpu/adaptive_tiles.hpp"
#include "engine/render/gpu/tile.hpp"
#include "engine/render/network_tiles.hpp"
#include "engine/render/tiler.hpp"

namespace lorikeet::render {
namespace {

/// The first upload and the last download overlap nothing, but each tile costs the host about 0.1 ms. On an H200,
/// 4 MP was better than 0.5, 2 or 7.
constexpr std::int64_t overlapped_tile_pixels = 4'000'000;
/// If a tile small enough to fit costs this many times its share, the CPU is the better choice.
constexpr double worst_overhead = 12;

constexpr const char* too_large = "a step needs more of the picture at once than the GPU's memory allows";

/// A shader that touches each pixel once can read and write pooled host memory itself, which keeps the bus busy in both
/// directions from start to end.
bool can_stream(const Task& task, const gpu::Device& device) {
    const auto is_pooled = [&](const ImagePart& part) { return device.buffer_of(part.pixels.block()) != nullptr; };
    return task.plan.passes.size() == 1 && !task.plan.passes.front().head &&
           std::ranges::all_of(task.leaves, is_pooled) && is_pooled(task.output);
}

class GpuRun {
public:
    GpuRun(const Task& task, const nn::Processor& processor, const GpuOptions& options)
        : task_(task), processor_(processor), scheduler_(*processor.scheduler), options_(options),
          program_{make_program(task.plan, task.output.pixels.depth())},
          streams_(options.overlap && can_stream(task, scheduler_.device()) &&
                   scheduler_.device().reaches_host_memory()),
          in_place_((streams_ || scheduler_.device().shares_memory()) && !options.always_copy &&
                    scheduler_.device().reaches_host_memory()),
          least_work_(task.plan.work(task.region()) / double(task.region().area())),
          times_(PlanTimes::of_passes(task.plan.passes.size())) {
        program_.most_work = gpu::most_work_at_once(scheduler_.adapter());
        program_.most_flops = program_.most_work * (processor.arithmetic.matrices != gpu::Matrices::none ? 8 : 1);
        program_.times_layers = processor.time_layers;
        if (AdaptiveTiles::is_needed(task.plan)) {
            adaptive_.emplace(task.plan);
        }
    }
    GpuRun(const GpuRun&) = delete;
    GpuRun& operator=(const GpuRun&) = delete;
    ~GpuRun() {
        // After a failure or a cancellation, the GPU must stop writing to the output before that goes.
        if (std::ranges::any_of(lanes_, [](const Lane& lane) { return lane.tile.has_value(); })) {
            scheduler_.abandon_work();
        }
    }

    PlanTimes run() {
        if (task_.plan.network_count() > 0) {
            for (const Rect& tile : choose_network_tiles()) {
                render(tile);
            }
        } else {
            load();
            Tiler tiler(task_.region(), [&](const Rect& tile) { return task_.plan.work(tile); });
            while (const auto tile = tiler.next([&](const Rect& rect, const Cut& cut) { return accepts(rect, cut); })) {
                render(*tile);
            }
        }
        drain();
        times_.tile_bytes += network_memory();
        return times_;
    }

private:
    struct Lane {
        std::optional<GpuTile> tile;
        /// The arena holds this run's constants, and will not be replaced by a tile of up to this size.
        std::size_t primed_bytes = 0;
    };

    void load() {
        const Plan& plan = task_.plan;
        for (GpuProgram::Shader& shader : program_.shaders) {
            shader.kernel = scheduler_.device().kernel(shader.source);
        }
        program_.networks.clear();
        for (auto& [index, window] : program_.windows) {
            window.kernel = scheduler_.device().kernel(window.source);
            const Pass& pass = plan.passes[index];
            const Format& input = plan.format_of(pass.input);
            const nn::PictureFormat format{input.size, task_.depth_of(pass.input), input.opaque,
                                           network_depth(plan, index, task_.output.pixels.depth())};
            program_.networks[index] =
                nn::load_network(task_.networks, processor_, *pass.network(), format, network_regions_.at(index), 0);
        }
    }

    [[nodiscard]] std::size_t network_memory() const {
        std::size_t bytes = 0;
        for (const auto& [pass, network] : program_.networks) {
            bytes += network.executable->memory();
        }
        return bytes;
    }

    /// Loads the networks for them. What is left for the tiles is known only then.
    std::vector<Rect> choose_network_tiles() {
        constexpr std::int64_t fewest_pixels = 256;
        for (std::int64_t most_pixels = task_.region().area();;) {
            const NetworkTiles grid(task_.plan, task_.region(), processor_.is_real_gpu(),
                                    [&](const Rect& tile) { return task_.allows(tile) && tile.area() <= most_pixels; });
            for (const auto& [pass, window] : program_.windows) {
                network_regions_[pass] = grid.regions_of(pass);
            }
            load();
            std::vector<Rect> tiles = grid.tiles();
            const auto is_small = [&](const Rect& tile) {
                return fits(GpuTile(task_, program_, tile, in_place_)) && !is_too_long(tile);
            };
            if (network_memory() <= scheduler_.most_reserved() && std::ranges::all_of(tiles, is_small)) {
                return tiles;
            }
            if (most_pixels = tiles.back().area() / 2; most_pixels < fewest_pixels) {
                throw gpu::DeviceError(too_large);
            }
        }
    }

    void render(const Rect& tile) {
        const Stopwatch watch;
        submit(tile);
        if (!options_.overlap || adaptive_ || task_.stop.stop_requested()) {
            drain();
            throw_if_stopped(task_.stop);
        }
        if (adaptive_) {
            adaptive_->record(tile, times_.pass_ms, watch.milliseconds());
        }
        if (task_.turn.should_yield()) {
            give_way();
        }
    }

    /// Whoever comes in between uses the same slots, and may even replace the device.
    void give_way() {
        drain();
        program_.networks.clear();
        task_.turn.yield();
        for (Lane& lane : lanes_) {
            lane.primed_bytes = 0;
        }
        load();
    }

    [[nodiscard]] bool is_too_long(const Rect& tile) const {
        return processor_.is_real_gpu() && task_.plan.work(tile) > 4 * program_.most_work;
    }

    [[nodiscard]] bool fits(const GpuTile& tile) const {
        return tile.device_bytes() <= scheduler_.slot_budget() && tile.within(scheduler_.device().limits());
    }

    /// Only strips of whole rows qualify: anything narrower has to be gathered on the host first.
    [[nodiscard]] bool overlaps_better(const GpuTile& tile, const Rect& rect, const Cut& cut) const {
        constexpr double most_overhead = 1.25;
        const auto read_width = [&](const Rect& part) { return task_.plan.regions(part).front().width; };
        return options_.overlap && !streams_ && tile.transferred_pixels() > overlapped_tile_pixels &&
               cut.first.width == rect.width && read_width(cut.first) == read_width(rect) &&
               read_width(cut.second) == read_width(rect) &&
               cut.growth * task_.plan.work(rect) / double(rect.area()) <= most_overhead * least_work_;
    }

    [[nodiscard]] bool accepts(const Rect& rect, const Cut& cut) const {
        const GpuTile tile(task_, program_, rect, in_place_);
        const double work = task_.plan.work(rect);
        if (!fits(tile)) {
            return work / double(rect.area()) > worst_overhead * least_work_; // submit() then gives up.
        }
        return !overlaps_better(tile, rect, cut) && task_.allows(rect) &&
               (work <= program_.most_work || cut.growth > 1.6) && (!adaptive_ || adaptive_->allows(rect, cut));
    }

    void submit(const Rect& rect) {
        const std::size_t index = options_.overlap ? std::size_t(times_.tiles) % lanes_.size() : 0;
        collect(index);
        Lane& lane = lanes_.at(index);
        GpuTile& tile = lane.tile.emplace(task_, program_, rect, in_place_);
        if (!fits(tile)) {
            throw gpu::DeviceError(too_large);
        }
        if (is_too_long(rect)) {
            throw gpu::DeviceError("these steps would keep the GPU busy for so long at a time that it might be reset");
        }
        tile.submit(scheduler_, scheduler_.slot(index), tile.device_bytes() > lane.primed_bytes, times_);
        lane.primed_bytes = std::max(lane.primed_bytes, tile.device_bytes());
        times_.tile_bytes = std::max(times_.tile_bytes, tile.device_bytes());
        ++times_.tiles;
    }

    void collect(std::size_t index) {
        std::optional<GpuTile>& tile = lanes_.at(index).tile;
        if (!tile) {
            return;
        }
        tile->collect(scheduler_.slot(index), times_);
        pixels_done_ += double(tile->rect().area());
        tile.reset();
        report_progress(task_.on_progress, pixels_done_, double(task_.region().area()));
    }

    void drain() {
        for (std::size_t oldest_first = 0; oldest_first < lanes_.size(); ++oldest_first) {
            collect((std::size_t(times_.tiles) + oldest_first) % lanes_.size());
        }
    }

    const Task& task_;
    const nn::Processor& processor_;
    gpu::Scheduler& scheduler_;
    GpuOptions options_;
    LoadedProgram program_;
    bool streams_;
    bool in_place_;
    double least_work_;
    PlanTimes times_;
    double pixels_done_ = 0;
    std::optional<AdaptiveTiles> adaptive_;
    /// What each tile needs of each network's pass.
    std::map<std::size_t, std::vector<Rect>> network_regions_;
    std::array<Lane, gpu::Scheduler::slot_count> lanes_;
};

} // namespace

PlanTimes render_on_gpu(const Task& task, const nn::Processor& processor, const GpuOptions& options) {
    for (const Pass& pass : task.plan.passes) {
        if (pass.area() != nullptr && !pass.area()->gpu.software_refusal.empty() && !processor.is_real_gpu()) {
            throw Error(pass.area()->gpu.software_refusal);
        }
    }
    return GpuRun(task, processor, options).run();
}

} // namespace lorikeet::render
