#include "engine/nn/picture/picture_run.hpp"

#include "engine/nn/picture/tile_pixels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace lorikeet::nn {
namespace {

/// Past this, most of each tile would be margin.
constexpr int widest_practical_margin = 160;
constexpr int blended_overlap = 32;
/// Cubic enlargement, of alpha or chroma, looks this far.
constexpr int enlargement_margin = 2;

int side_within(double bytes, const Anatomy& anatomy) {
    return int(std::sqrt(bytes / anatomy.bytes_per_pixel));
}

/// The most overlap that leaves a tile of a fixed size a fair part of its own.
int widest_overlap(const Anatomy& anatomy) {
    if (const std::optional<Size>& fixed = anatomy.fixed_size) {
        return (std::min(fixed->width, fixed->height) - 2 * anatomy.border - anatomy.sides.period) / 3;
    }
    return widest_practical_margin;
}

TileRule first_rule(const PictureJob& job, const Processor& processor, bool insists_on_blending) {
    const Anatomy& anatomy = job.anatomy();
    const int needed = std::max(anatomy.margin.value_or(max_side), anatomy.scale > 1 ? enlargement_margin : 0);
    const int widest = std::max(widest_overlap(anatomy), 0);
    const bool is_practical = needed <= widest && !insists_on_blending;
    TileRule rule{.overlap = job.overlap.value_or(is_practical ? needed : std::min(blended_overlap, widest))};
    rule.overlap = std::min({rule.overlap, needed, anatomy.fixed_size ? widest : max_side});
    rule.blends = rule.overlap < needed;
    constexpr double gibibyte = 1024 * mebibyte;
    if (rule.blends) {
        // The cuts show in the result, however faintly, so they must not depend on the device.
        rule.side = std::clamp((side_within(1.5 * gibibyte, anatomy) - 2 * rule.overlap) / 64 * 64, 128, 1024);
    } else if (processor.scheduler != nullptr && !processor.scheduler->adapter().software()) {
        // Memory that both sides reach is slow to get, which bounds the output.
        rule.side = std::max(std::min(1536, 4096 / anatomy.scale), 6 * rule.overlap);
    } else {
        rule.side = std::max(std::min(side_within(gibibyte / 2, anatomy), 1024), 4 * rule.overlap + 16);
    }
    // No tensor of such a tile is past the limit on elements.
    rule.side =
        std::max(std::min(job.tile.value_or(rule.side), side_within(7 * gibibyte, anatomy) - 2 * rule.overlap), 1);
    return rule;
}

struct Grid {
    AxisTiles across;
    AxisTiles down;

    Grid(const PictureTask& task, const TileRule& rule)
        : across(along(task, rule, &Size::width, task.region.x, task.region.right())),
          down(along(task, rule, &Size::height, task.region.y, task.region.bottom())) {}

    static AxisTiles along(const PictureTask& task, const TileRule& rule, int Size::* side, int first, int end) {
        const Anatomy& anatomy = task.job.anatomy();
        return {anatomy,
                rule,
                task.source.size().*side,
                anatomy.fixed_size ? std::optional((*anatomy.fixed_size).*side) : std::nullopt,
                first / anatomy.scale,
                divide_up(end, anatomy.scale)};
    }

    [[nodiscard]] std::size_t count() const { return across.tiles.size() * down.tiles.size(); }
    [[nodiscard]] PlacedTile operator[](std::size_t i) const {
        return {across, down, across.tiles[i % across.tiles.size()], down.tiles[i / across.tiles.size()]};
    }
};

Image pixels_at(Executable& executable, std::size_t lane, const Value& port, Depth depth) {
    return Image::within(executable.port(lane, port), 0, {int(port.shape[3]), int(port.shape[2])}, depth);
}

class TiledRun {
public:
    TiledRun(Runtime& runtime, const Processor& processor, const PictureTask& task)
        : runtime_(runtime), processor_(processor), task_(task), rule_(first_rule(task.job, processor, false)),
          grid_(task, rule_) {}

    PictureReport run() && {
        fit_to_memory();
        explain_blending();
        for (std::size_t tile = 0; tile < grid_.count(); ++tile) {
            if (task_.stop.stop_requested() || task_.turn.should_yield()) {
                collect_until(0);
                throw_if_stopped(task_.stop);
                task_.turn.yield();
                prepare();
            }
            report_progress(task_.on_progress, double(tile), double(grid_.count()));
            if (const std::optional<Image> known = kept(tile)) {
                collect_until(0);
                paste(*known, tile);
            } else {
                collect_until(lanes() - 1);
                start(tile);
            }
        }
        collect_until(0);
        report_.tiles = int(grid_.count());
        for (std::size_t i = 0; i < report_.times.layer_ms.size(); ++i) {
            report_.layer_names.push_back(executable_->program().layers[i].label());
        }
        report_.memory = executable_->memory();
        return std::move(report_);
    }

private:
    [[nodiscard]] std::size_t lanes() const {
        return processor_.scheduler != nullptr && task_.overlap_copies && grid_.count() > 1 ? Executable::lane_count
                                                                                            : 1;
    }

    void prepare() {
        const PictureFormat format{{grid_.across.length, grid_.down.length},
                                   task_.source.depth(),
                                   task_.source.opaque(),
                                   task_.output.depth()};
        executable_ = &runtime_.prepare(task_.job.network->model(), variant_of(task_.job, format), processor_, lanes(),
                                        [&] { return picture_program(task_.job, format); });
    }

    void fit_to_memory() {
        while (true) {
            try {
                prepare();
                return;
            } catch (const TooLarge&) {
                rule_.side = std::min(rule_.side, std::max(grid_.across.length, grid_.down.length)) * 5 / 6;
                const bool too_small = rule_.side < std::max(rule_.overlap / 2, 8);
                const bool could_blend = !rule_.blends && !task_.job.overlap && rule_.overlap > blended_overlap;
                if (task_.job.anatomy().fixed_size || (too_small && !could_blend)) {
                    throw;
                }
                rule_ = too_small ? first_rule(task_.job, processor_, true) : rule_;
                grid_ = Grid(task_, rule_);
            }
        }
    }

    void explain_blending() {
        if (!rule_.blends || task_.job.overlap || !(grid_.across.is_cut || grid_.down.is_cut)) {
            return;
        }
        const std::optional<int> margin = task_.job.anatomy().margin;
        report_.warnings.push_back(fmt::format(
            "{} {}, so its tiles of {}x{} pixels were blended and the result is not quite that of one pass",
            task_.job.name,
            margin ? fmt::format("looks {} pixels around each one", *margin) : "depends on the whole of its input",
            grid_.across.length, grid_.down.length));
    }

    void start(std::size_t index) {
        const PlacedTile tile = grid_[index];
        const int border = task_.job.anatomy().border;
        cut_tile(task_.source, tile.column.origin - border, tile.row.origin - border,
                 pixels_at(*executable_, index % lanes(), executable_->program().inputs.front(), task_.source.depth()));
        executable_->start(index % lanes(), task_.stop);
        in_flight_.push_back(index);
    }

    void collect_until(std::size_t left) {
        for (; in_flight_.size() > left; in_flight_.pop_front()) {
            const std::size_t lane = in_flight_.front() % lanes();
            const RunTimes times = executable_->finish(lane);
            report_.times.upload_ms += times.upload_ms;
            report_.times.compute_ms += times.compute_ms;
            report_.times.download_ms += times.download_ms;
            std::vector<double>& layer_ms = report_.times.layer_ms;
            layer_ms.resize(times.layer_ms.size());
            std::ranges::transform(layer_ms, times.layer_ms, layer_ms.begin(), std::plus());
            const Image made =
                pixels_at(*executable_, lane, executable_->program().outputs.front(), task_.output.depth());
            paste(made, in_flight_.front());
            keep(made, in_flight_.front());
        }
    }

    void paste(const Image& made, std::size_t index) const {
        paste_tile(made, grid_[index], task_.job.scale(), task_.region, task_.output);
    }

    [[nodiscard]] Rect place_of(std::size_t index) const {
        return {grid_[index].column.origin, grid_[index].row.origin, grid_.across.length, grid_.down.length};
    }

    [[nodiscard]] std::optional<Image> kept(std::size_t index) const {
        if (task_.kept == nullptr) {
            return std::nullopt;
        }
        const auto found = std::ranges::find(*task_.kept, place_of(index), &KeptTiles::value_type::first);
        return found != task_.kept->end() ? std::optional(found->second) : std::nullopt;
    }

    void keep(const Image& made, std::size_t index) const {
        if (task_.kept == nullptr || !rule_.blends) {
            return;
        }
        constexpr std::size_t most_bytes = 512 * mebibyte;
        task_.kept->emplace_back(place_of(index), clone(made));
        while (task_.kept->size() >
               std::max<std::size_t>(most_bytes / Image::bytes_needed(made.size(), made.depth()), 2)) {
            task_.kept->pop_front();
        }
    }

    Runtime& runtime_;
    const Processor& processor_;
    const PictureTask& task_;
    TileRule rule_;
    Grid grid_;
    Executable* executable_ = nullptr;
    std::deque<std::size_t> in_flight_;
    PictureReport report_;
};

} // namespace

PictureReport run_on_picture(Runtime& runtime, const Processor& processor, const PictureTask& task) {
    return TiledRun(runtime, processor, task).run();
}

Inference look_at(Runtime& runtime, const Processor& processor, const PictureJob& job, const Image& view,
                  const std::stop_token& stop) {
    const PictureFormat format{view.size(), view.depth(), view.opaque()};
    Executable& executable = runtime.prepare(job.network->model(), variant_of(job, format), processor, 1,
                                             [&] { return picture_program(job, format); });
    copy_pixels(view, pixels_at(executable, 0, executable.program().inputs.front(), view.depth()));
    Inference result = run_once(executable, stop);
    if (!std::ranges::all_of(result.outputs.front().floats(), [](float value) { return std::isfinite(value); })) {
        throw NotFinite();
    }
    return result;
}

} // namespace lorikeet::nn
