#include "engine/nn/picture/tile_pixels.hpp"

#include "engine/core/parallel.hpp"

#include <cstring>

namespace lorikeet::nn {
namespace {

int mirrored(int position, int length) {
    const int wrapped = (position % (2 * length) + 2 * length) % (2 * length);
    return wrapped < length ? wrapped : 2 * length - 1 - wrapped;
}

/// Keeps a running weighted mean in `to`, with no sum of weights beside it: a tile's share is its weight over that of
/// all tiles so far, and that is known because the weights along each axis add up to one.
template <class Sample>
void fade_row(const Sample* from, Sample* to, const PlacedTile& tile, const Rect& row, int scale) {
    const auto centre = [&](int pixel) { return (float(pixel) + 0.5F) / float(scale); };
    const float faded_in = tile.down.faded_in(tile.row, centre(row.y));
    const float row_weight = faded_in * tile.down.not_faded_out(tile.row, centre(row.y));
    for (int x = row.x; x < row.right(); ++x, from += 4, to += 4) {
        const float up_to_here = row_weight * tile.across.not_faded_out(tile.column, centre(x));
        const float share = up_to_here * tile.across.faded_in(tile.column, centre(x)) / (1 - faded_in + up_to_here);
        if (share >= 1) {
            std::copy_n(from, 4, to);
            continue;
        }
        for (int channel = 0; channel < 4; ++channel) {
            to[channel] = from_unit<Sample>(std::lerp(to_unit(to[channel]), to_unit(from[channel]), share));
        }
    }
}

} // namespace

void cut_tile(const Image& source, int left, int top, const Image& tile) {
    const std::size_t bytes = bytes_per_pixel(source.depth());
    parallel_rows(tile.size(), [&](int y) {
        const std::byte* const from = source.row(mirrored(top + y, source.height()));
        for (int x = 0; x < tile.width();) {
            const int run = left + x < 0 ? 1 : std::clamp(source.width() - left - x, 1, tile.width() - x);
            std::memcpy(tile.row(y) + x * bytes, from + mirrored(left + x, source.width()) * bytes, run * bytes);
            x += run;
        }
    });
}

void paste_tile(const Image& made, const PlacedTile& tile, int scale, const Rect& region, const Image& output) {
    const Rect part =
        Rect::between((tile.column.first_cut - tile.across.fade) * scale, (tile.row.first_cut - tile.down.fade) * scale,
                      (tile.column.last_cut + tile.across.fade) * scale, (tile.row.last_cut + tile.down.fade) * scale)
            .clamped(region);
    const Image from = made.part(part.moved(-tile.column.origin * scale, -tile.row.origin * scale));
    const Image to = output.part(part.moved(-region.x, -region.y));
    if (tile.across.fade == 0 && tile.down.fade == 0) {
        copy_pixels(from, to);
        return;
    }
    with_sample_type(output.depth(), [&]<class Sample>(Sample) {
        parallel_rows(part.size(), [&](int y) {
            fade_row(from.row<Sample>(y), to.row<Sample>(y), tile, {part.x, part.y + y, part.width, 1}, scale);
        });
    });
}

} // namespace lorikeet::nn
