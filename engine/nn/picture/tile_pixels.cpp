#include "engine/nn/picture/tile_pixels.hpp"

#include "engine/core/threads/parallel.hpp"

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

void cut_tile(const ImagePart& source, Size picture, int left, int top, const Image& tile) {
    const Rect& held = source.rect;
    const std::size_t bytes = bytes_per_pixel(tile.depth());
    parallel_rows(tile.size(), [&](int y) {
        const std::byte* const from =
            source.pixels.row(std::clamp(mirrored(top + y, picture.height) - held.y, 0, held.height - 1));
        for (int x = 0; x < tile.width();) {
            const int run = left + x < held.x ? 1 : std::clamp(held.right() - left - x, 1, tile.width() - x);
            const int column = std::clamp(mirrored(left + x, picture.width) - held.x, 0, held.width - 1);
            std::memcpy(tile.row(y) + x * bytes, from + column * bytes, run * bytes);
            x += run;
        }
    });
}

void paste_tile(const Image& made, const PlacedTile& tile, int scale, const ImagePart& output) {
    const Rect part = tile.share(scale).clamped(output.rect);
    const Image from = made.part(part.moved(-tile.column.origin * scale, -tile.row.origin * scale));
    const Image to = output.at(part);
    if (tile.across.fade == 0 && tile.down.fade == 0) {
        copy_pixels(from, to);
        return;
    }
    with_sample_type(to.depth(), [&]<class Sample>(Sample) {
        parallel_rows(part.size(), [&](int y) {
            fade_row(from.row<Sample>(y), to.row<Sample>(y), tile, {part.x, part.y + y, part.width, 1}, scale);
        });
    });
}

} // namespace lorikeet::nn
