#include "engine/filters/geometry/remap.hpp"

#include "engine/filters/cpu/shortcuts.hpp"
#include "engine/filters/shared_function.hpp"

#include <bit>
#include <cstring>
#include <utility>

namespace lorikeet::shaders {
#include "filters/remap.glsl"
}

namespace lorikeet::filters {
namespace {

TableData tabulate(int length, const Mapping& mapping) {
    std::vector<float> table(static_cast<std::size_t>(length));
    for (int i = 0; i < length; ++i) {
        table[std::size_t(i)] = float(mapping(i));
    }
    return make_table(std::move(table));
}

/// The first input coordinate that a span of the output reads, and the one after the last.
std::pair<int, int> extent(const TableData& table, int begin, int end) {
    const int first = int((*table)[std::size_t(begin)]);
    const int last = int((*table)[std::size_t(end - 1)]);
    return {std::min(first, last), std::max(first, last) + 1};
}

template <std::size_t PixelBytes>
void move_stored(const ImagePart& source, const float* of_x, const float* of_y, bool transposed, const Image& out) {
    const Image& in = source.pixels;
    const int x_origin = transposed ? source.rect.y : source.rect.x;
    const int y_origin = transposed ? source.rect.x : source.rect.y;
    const std::size_t x_step = transposed ? in.stride() : PixelBytes;
    const std::size_t y_step = transposed ? PixelBytes : in.stride();
    std::vector<std::size_t> offsets(static_cast<std::size_t>(out.width()));
    bool adjacent = true;
    bool reversed = std::has_single_bit(PixelBytes) && PixelBytes <= sizeof(Word);
    for (std::size_t x = 0; x < offsets.size(); ++x) {
        offsets[x] = std::size_t(int(of_x[x]) - x_origin) * x_step;
        adjacent = adjacent && offsets[x] == offsets[0] + x * PixelBytes;
        reversed = reversed && offsets[x] == offsets[0] - x * PixelBytes;
    }
    const std::size_t furthest = std::ranges::max(offsets);
    const std::byte* const last_pixel = in.pixel(in.width() - 1, in.height() - 1);
    for (int y = 0; y < out.height(); ++y) {
        const std::byte* const line = in.row(0) + std::size_t(int(of_y[y]) - y_origin) * y_step;
        std::byte* to = out.row(y);
        if (adjacent) {
            std::memcpy(to, line + offsets[0], offsets.size() * PixelBytes);
            continue;
        }
        if (reversed) {
            using Pixel = std::conditional_t<PixelBytes == 1, std::uint8_t,
                                             std::conditional_t<PixelBytes == 2, std::uint16_t, Word>>;
            vectorised([from = reinterpret_cast<const Pixel*>(line + offsets[0]), pixels = out.row<Pixel>(y),
                        count = out.width()] {
                LORIKEET_INDEPENDENT
                for (int x = 0; x < count; ++x) {
                    pixels[x] = from[-x];
                }
            });
            continue;
        }
        // RGB moves faster with a little of its neighbour, which the next pixel then covers.
        const std::size_t rounded_up = line + furthest < last_pixel ? offsets.size() - 1 : 0;
#pragma GCC unroll 4
        for (const std::size_t offset : std::span(offsets).first(rounded_up)) {
            std::memcpy(std::exchange(to, to + PixelBytes), line + offset, std::bit_ceil(PixelBytes));
        }
        for (const std::size_t offset : std::span(offsets).subspan(rounded_up)) {
            std::memcpy(std::exchange(to, to + PixelBytes), line + offset, PixelBytes);
        }
    }
}

} // namespace

AreaOp remap(Size output, const Mapping& of_x, const Mapping& of_y, bool transposed) {
    const TableData xs = tabulate(output.width, of_x);
    const TableData ys = tabulate(output.height, of_y);
    const auto reads = [=](const Rect& rect) {
        const auto [u0, u1] = extent(xs, rect.x, rect.right());
        const auto [v0, v1] = extent(ys, rect.y, rect.bottom());
        return transposed ? Rect::between(v0, u0, v1, u1) : Rect::between(u0, v0, u1, v1);
    };
    const auto stored = [=](const ImagePart& in, const ImagePart& out) {
        with_sample_type(in.pixels.depth(), [&]<class Sample>(Sample) {
            constexpr std::array by_channels{move_stored<sizeof(Sample)>, move_stored<3 * sizeof(Sample)>,
                                             move_stored<4 * sizeof(Sample)>};
            by_channels.at(in.pixels.channels() / 2)(in, xs->data() + out.rect.x, ys->data() + out.rect.y, transposed,
                                                     out.pixels);
        });
    };
    return gathering<shaders::remap>("remap",
                                     {.size = output,
                                      .reads = reads,
                                      .weighs_alpha = false,
                                      .only_moves = true,
                                      .cost = 4,
                                      .shortcuts = offer(AreaShortcuts{stored})},
                                     xs, ys, int(transposed));
}

} // namespace lorikeet::filters
