#include "engine/filters/separable/blur_bytes.hpp"

#include "engine/core/system/simd.hpp"

namespace lorikeet::filters {
namespace {

/// A level is 128, so that the sum of two values fits. Weights are 65,536ths.
using Fixed = std::uint16_t;
constexpr int fraction_bits = 7;
/// The sums for this many pixels stay in the first-level cache.
constexpr int run_pixels = 1024;

/// Taps from the centre outwards are taken this many at a time, to save trips to the sums.
constexpr int taps_at_once = 2;

/// Writes the weighted sum of `line(tap)` and `line(-tap)` over all taps, plus `start`.
template <class Line>
void sum_taps(const std::vector<Fixed>& weights, Line line, Fixed start, Fixed* sums, int count) {
    for (int tap = 0; tap < std::ssize(weights); tap += taps_at_once) {
        vectorised([=, inner = std::array{line(-tap), line(tap)}, outer = std::array{line(-tap - 1), line(tap + 1)},
                    inner_weight = weights[std::size_t(tap)], outer_weight = weights[std::size_t(tap) + 1]] {
            const auto weighed = [](auto pair, int i, Fixed weight) {
                constexpr int shift = sizeof(*pair[0]) == 1 ? fraction_bits : 0;
                return Fixed(std::uint32_t{Fixed((pair[0][i] + pair[1][i]) << shift)} * weight >> 16U);
            };
            LORIKEET_INDEPENDENT
            for (int i = 0; i < count; ++i) {
                sums[i] = Fixed((tap == 0 ? start : sums[i]) + weighed(inner, i, inner_weight) +
                                weighed(outer, i, outer_weight));
            }
        });
    }
}

void blur_run(const std::vector<Fixed>& weights, const Image& in, int x, int y, int count, std::uint8_t* out) {
    const int radius = int(weights.size()) - 1;
    const int channels = in.channels();
    // Each product is rounded down, by half a unit on average.
    const auto lost = Fixed(weights.size() / 2);
    thread_local std::vector<Fixed> columns;
    thread_local std::vector<Fixed> sums;
    columns.resize(std::size_t(channels) * std::size_t(run_pixels + 2 * radius));
    sums.resize(std::size_t(channels) * run_pixels);

    const int left = std::max(x - radius, 0);
    const int right = std::min(x + count + radius, in.width());
    const auto column = [&, first = columns.data()](int at) { return first + channels * (at - x + radius); };
    const auto row = [&](int tap) {
        return in.row<const std::uint8_t>(std::clamp(y + tap, 0, in.height() - 1)) + channels * left;
    };
    sum_taps(weights, row, lost, column(left), channels * (right - left));
    for (int at = x - radius; at < left; ++at) {
        std::copy_n(column(left), channels, column(at));
    }
    for (int at = right; at < x + count + radius; ++at) {
        std::copy_n(column(right - 1), channels, column(at));
    }
    constexpr int half_level = 1 << (fraction_bits - 1);
    sum_taps(
        weights, [&](int tap) { return column(x + tap); }, Fixed(lost + half_level), sums.data(), channels * count);
    vectorised([=, from = sums.data()] {
        LORIKEET_INDEPENDENT
        for (int i = 0; i < channels * count; ++i) {
            out[i] = std::uint8_t(from[i] >> fraction_bits);
        }
    });
}

} // namespace

ByteRows blur_bytes(const std::vector<float>& weights) {
    // From the centre outwards. The centre is paired with itself, and takes up what rounding left over.
    std::vector<Fixed> half{1U << 15U};
    for (const float weight : std::span(weights).subspan(weights.size() / 2 + 1)) {
        if (weight < 0.0002F) { // A twentieth of a level.
            break;
        }
        half.push_back(Fixed(std::lround(weight * 65'536)));
        half.front() = Fixed(half.front() - half.back());
    }
    half.resize(round_up<std::size_t>(half.size(), taps_at_once));
    return [half](const Image& in, int x, int y, int count, std::uint8_t* out) {
        for (int done = 0; done < count; done += run_pixels) {
            blur_run(half, in, x + done, y, std::min(run_pixels, count - done), out + done * in.channels());
        }
    };
}

} // namespace lorikeet::filters
