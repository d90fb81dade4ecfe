#include "engine/render/cpu/pass.hpp"

#include "engine/core/image/pixel_rows.hpp"
#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/render/cpu/rows.hpp"

#include <numeric>

namespace lorikeet::render {
using filters::Planes;
namespace {

/// Pixels that go through all the colour steps together: few enough to stay in the first-level cache.
constexpr int run_length = most_run_pixels;

struct RunBuffer {
    alignas(64) std::array<std::array<float, run_length>, 4> values;

    Channels channels(bool alpha = true) {
        return {values[0].data(), values[1].data(), values[2].data(), alpha ? values[3].data() : nullptr};
    }
};

Channels channels_at(const Planes& planes, int x, int y) {
    return {planes.at(0, x, y), planes.at(1, x, y), planes.at(2, x, y),
            planes.channels() == 4 ? planes.at(3, x, y) : nullptr};
}

/// The rows of a narrow block lie too far apart in an image for the processor to see them coming.
/// Inlined, or GCC finds that the call has no effect and drops it.
[[gnu::always_inline]] inline void prefetch_ahead(const CpuSurface& surface, const Rect& block, int y) {
    constexpr int rows_ahead = 3;
    constexpr std::size_t cache_line = 64;
    if (!surface.is_stored() || block.width > 2 * run_length || y + rows_ahead >= block.bottom()) {
        return;
    }
    const std::size_t pixel = surface.stored.pixel_bytes();
    const std::byte* const row = surface.stored.pixel(block.x - surface.rect.x, y + rows_ahead - surface.rect.y);
    for (std::size_t offset = 0; offset < std::size_t(block.width) * pixel; offset += cache_line) {
        __builtin_prefetch(row + offset);
    }
}

/// Reads pixels that lie inside the surface.
void read_inside(const CpuSurface& surface, int x, int y, int count, const Channels& to) {
    if (surface.is_stored()) {
        unpack(surface.stored, x - surface.rect.x, y - surface.rect.y, count, to);
        return;
    }
    const Channels from = channels_at(surface.planes, x, y);
    for (std::size_t c = 0; c < 4 && to[c] != nullptr; ++c) {
        if (from[c] != nullptr) {
            std::copy_n(from[c], count, to[c]);
        } else {
            std::fill_n(to[c], count, 1.0F);
        }
    }
}

/// The pixels of `rect`, with the surface's edges repeated as far as it reaches beyond them.
Planes gather(const CpuSurface& surface, const Rect& rect, int channels, bool premultiplied) {
    if (!surface.is_stored() && surface.rect.contains(rect) && surface.planes.channels() >= channels &&
        !premultiplied) {
        return surface.planes.part(rect);
    }
    Planes planes(rect, channels);
    const Rect inside = rect.clamped(surface.rect);
    const int before = std::clamp(inside.x - rect.x, 0, rect.width - inside.width);
    const int after = before + inside.width;
    for (int y = rect.y; y < rect.bottom(); ++y) {
        const int inside_y = std::clamp(y, inside.y, inside.bottom() - 1);
        prefetch_ahead(surface, inside, inside_y);
        const Channels middle = channels_at(planes, rect.x + before, y);
        read_inside(surface, inside.x, inside_y, inside.width, middle);
        if (premultiplied) {
            premultiply(middle, inside.width);
        }
        for (int c = 0; c < channels; ++c) {
            float* const row = planes.row(c, y);
            std::fill(row, row + before, row[before]);
            std::fill(row + after, row + rect.width, row[after - 1]);
        }
    }
    return planes;
}

/// The per-pixel operations of a pass.
class ColorChain {
public:
    ColorChain(const Pass& pass, const PassSurfaces& surfaces) : pass_(pass), surfaces_(surfaces) {
        full_alpha_.fill(1);
        const auto blend = std::ranges::find_if(pass.pixel_stages, &PixelStage::is_masked_blend);
        if (blend != pass.pixel_stages.end() && !blend->recalls) {
            masked_stages_ = blend - pass.pixel_stages.begin() + 1;
        }
    }

    void apply(const Channels& color, int x, int y, int count) {
        filters::PixelRun run{.color = color, .mask = mask_.values[0].data(), .x = x, .y = y, .count = count};
        if (color[3] == nullptr) {
            run.color[3] = full_alpha_.data();
        }
        if (surfaces_.base != nullptr) {
            read_inside(*surfaces_.base, x, y, count, base_.channels());
        }
        if (surfaces_.mask != nullptr) {
            read_inside(*surfaces_.mask, x, y, count, mask_.channels(false));
        }
        const std::span<const PixelStage> stages = pass_.pixel_stages;
        if (masked_stages_ > 0) {
            // Where the mask is zero, the blend gives the base whatever was done before it.
            const auto [first, last] = weighted_part(count);
            for (std::size_t c = 0; c < 4; ++c) {
                std::copy_n(base_.values[c].data(), first, run.color[c]);
                std::copy_n(base_.values[c].data() + last, count - last, run.color[c] + last);
            }
            run_stages(stages.first(masked_stages_), run, first, last);
        }
        run_stages(stages.subspan(masked_stages_), run, 0, count);
    }

private:
    /// The run without the zeros at its ends, in whole vectors.
    [[nodiscard]] std::pair<int, int> weighted_part(int count) const {
        constexpr int vector = 16;
        const auto is_zero = [&](int start) {
            const float* const weights = mask_.values[0].data();
            return std::reduce(weights + start, weights + std::min(start + vector, count)) == 0; // None is negative.
        };
        int first = 0;
        int last = round_up(count, vector);
        while (first < last && is_zero(first)) {
            first += vector;
        }
        while (first < last && is_zero(last - vector)) {
            last -= vector;
        }
        return {std::min(first, count), std::min(last, count)};
    }

    void run_stages(std::span<const PixelStage> stages, const filters::PixelRun& whole, int first, int last) {
        filters::PixelRun run{.mask = whole.mask + first, .x = whole.x + first, .y = whole.y, .count = last - first};
        for (const PixelStage& stage : run.count > 0 ? stages : stages.first(0)) {
            for (std::size_t c = 0; c < 4; ++c) {
                run.color[c] = whole.color[c] + first;
                run.step_input[c] = (stage.recalls ? remembered_ : base_).values[c].data() + first;
                if (stage.remembers) {
                    std::copy_n(run.color[c], run.count, remembered_.values[c].data() + first);
                }
            }
            stage.op.cpu(run);
        }
    }

    const Pass& pass_;
    const PassSurfaces& surfaces_;
    /// Those up to and with the first blend from the base by the mask.
    std::size_t masked_stages_ = 0;
    RunBuffer base_;
    RunBuffer mask_;
    RunBuffer remembered_;
    alignas(64) std::array<float, run_length> full_alpha_;
};

/// Takes the block from `from`, or from `made` if that holds it already, through the colour steps to the target.
void finish(const Pass& pass, const CpuSurface* from, const Planes& made, const PassSurfaces& surfaces,
            const Rect& block) {
    const CpuSurface& target = surfaces.target;
    ColorChain chain(pass, surfaces);
    RunBuffer buffer;
    for (int y = block.y; y < block.bottom(); ++y) {
        prefetch_ahead(target, block, y);
        for (int x = block.x; x < block.right(); x += run_length) {
            const int count = std::min(run_length, block.right() - x);
            const Channels color = made.channels() > 0 ? channels_at(made, x, y) : buffer.channels(!pass.opaque());
            if (from != nullptr) {
                read_inside(*from, x, y, count, color);
            }
            if (pass.unpremultiply) {
                unpremultiply(color, count);
            }
            chain.apply(color, x, y, count);
            if (target.is_stored()) {
                pack(color, count, target.stored, x - target.rect.x, y - target.rect.y);
            }
        }
    }
}

bool picks_from_stored(const Pass& pass, const CpuSurface& input) {
    const filters::AreaShortcuts* const shortcuts = pass.area() != nullptr ? pass.area()->shortcuts.get() : nullptr;
    return shortcuts != nullptr && shortcuts->stored && input.is_stored() &&
           input.stored.depth() <= shortcuts->deepest_stored && !pass.premultiply && !pass.unpremultiply;
}

/// What the block reads of the input, with values that can be compared.
ImagePart checked_part(const Pass& pass, const CpuSurface& input, const Rect& block) {
    if (!input.stored.layout().is_unchecked) {
        return {input.stored, input.rect};
    }
    const Rect read = pass.reads(block).clamped(input.rect);
    const ImagePart checked{filters::scratch_image(read.size(), Depth::f32, input.stored.channels()), read};
    copy_pixels(input.stored_part(read), checked.pixels);
    return checked;
}

} // namespace

bool stays_stored(const Pass& pass, const CpuSurface& input) {
    return picks_from_stored(pass, input) && pass.pixel_stages.empty();
}

void run_pass(const Pass& pass, const PassSurfaces& surfaces, const Rect& block) {
    const CpuSurface& input = surfaces.input;
    const CpuSurface& target = surfaces.target;
    Planes made = target.is_stored() ? Planes() : target.planes.part(block);
    if (pass.area() == nullptr) {
        finish(pass, &input, made, surfaces, block);
        return;
    }
    if (picks_from_stored(pass, input)) {
        const Depth depth = input.stored.depth();
        const int channels = input.stored.channels();
        const bool direct = stays_stored(pass, input) && target.is_stored() && target.stored.depth() == depth &&
                            target.stored.channels() == channels;
        const CpuSurface result{.rect = block,
                                .stored = direct ? target.stored_part(block)
                                                 : filters::scratch_image(block.size(), depth, channels)};
        pass.area()->shortcuts->stored(checked_part(pass, input, block), {result.stored, block});
        if (!direct) {
            finish(pass, &result, made, surfaces, block);
        }
        return;
    }
    const int channels = pass.opaque() ? 3 : 4;
    if (target.is_stored()) {
        made = Planes(block, channels);
    }
    pass.area()->cpu(gather(input, pass.reads(block), pass.area()->needs_alpha_plane ? 4 : channels, pass.premultiply),
                     made);
    if (target.is_stored() || pass.unpremultiply || !pass.pixel_stages.empty()) {
        finish(pass, nullptr, made, surfaces, block);
    }
}

} // namespace lorikeet::render
