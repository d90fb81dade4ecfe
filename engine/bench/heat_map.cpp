#include "engine/bench/heat_map.hpp"

#include "engine/core/threads/parallel.hpp"

namespace lorikeet::bench {
namespace {

/// The first of `length` pixels under the pixel `index` of `scaled`.
int first_under(int index, int scaled, int length) {
    return int(std::int64_t{index} * length / scaled);
}

template <class Sample>
double worst_within(const Image& a, const Image& b, const Rect& part) {
    double worst = 0;
    for (int y = part.y; y < part.bottom(); ++y) {
        for (int i = 4 * part.x; i < 4 * part.right(); ++i) {
            worst = std::max(worst, std::abs(double(a.row<Sample>(y)[i]) - double(b.row<Sample>(y)[i])));
        }
    }
    return worst * 255 / full_scale<Sample>;
}

} // namespace

Image heat_map(const Image& a, const Image& b, Size scaled, const Rect& region) {
    Image map(region.size(), Depth::u8);
    map.set_opaque(true);
    with_sample_type(a.depth(), [&]<class Sample>(Sample) {
        parallel_rows(region.size(), [&](int row) {
            const int y = region.y + row;
            auto* to = map.row<std::uint8_t>(row);
            for (int x = region.x; x < region.right(); ++x, to += 4) {
                const Rect part = Rect::between(
                    first_under(x, scaled.width, a.width()), first_under(y, scaled.height, a.height()),
                    first_under(x + 1, scaled.width, a.width()), first_under(y + 1, scaled.height, a.height()));
                const double worst = worst_within<Sample>(a, b, part);
                std::ranges::copy(std::ranges::lower_bound(heat_scale, worst, {}, &HeatLevel::most)->color, to);
                to[3] = 255;
            }
        });
    });
    return map;
}

} // namespace lorikeet::bench
