#include "engine/core/system/simd.hpp"
#include "engine/filters/separable/separable.hpp"
#include "engine/filters/separable/weighted_sum.hpp"

#include <fmt/format.h>

#include <numeric>
#include <optional>

namespace lorikeet::filters {
namespace {

/// A line for each result: the first pixel that it reads, then `count` weights.
struct Taps {
    TableData table;
    int count = 0;

    [[nodiscard]] const float* line(int result) const { return table->data() + std::ptrdiff_t{result} * (count + 1); }
    [[nodiscard]] int first(int result) const { return int(*line(result)); }
    [[nodiscard]] const float* weights(int result) const { return line(result) + 1; }
};

Taps make_taps(const Resampling& resampling, int input_length) {
    const int count = int(std::ceil(2 * resampling.reach));
    std::vector<float> table;
    table.reserve(std::size_t(resampling.length) * std::size_t(count + 1));
    std::vector<double> weights(static_cast<std::size_t>(count));
    std::optional<double> weighed_offset;
    for (int i = 0; i < resampling.length; ++i) {
        const double centre = resampling.first_centre + i * resampling.step;
        const double first = std::floor(centre - resampling.reach) + 1;
        // With a whole step every line has the same weights, and they are the slow part.
        if (first - centre != weighed_offset) {
            weighed_offset = first - centre;
            for (std::size_t tap = 0; tap < weights.size(); ++tap) {
                const double offset = first - centre + double(tap);
                weights[tap] = offset <= resampling.reach ? resampling.weight(offset) : 0;
            }
        }
        if (resampling.stops_at_edge && first + count > input_length) {
            std::fill(weights.begin() + std::max(input_length - int(first), 1), weights.end(), 0);
        }
        const double scale = 1 / std::accumulate(weights.begin(), weights.end(), 0.0);
        table.push_back(float(first));
        for (const double weight : weights) {
            table.push_back(float(weight * scale));
        }
    }
    return {make_table(std::move(table)), count};
}

void resample_rows(const Taps& taps, const Planes& in, const Planes& out) {
    const Rect rect = out.rect();
    std::vector<const float*> lines(static_cast<std::size_t>(taps.count));
    for (int channel = 0; channel < out.channels(); ++channel) {
        for (int y = rect.y; y < rect.bottom(); ++y) {
            for (int tap = 0; tap < taps.count; ++tap) {
                lines[std::size_t(tap)] = in.at(channel, rect.x, taps.first(y) + tap);
            }
            weighted_sum(lines, taps.weights(y), out.row(channel, y), rect.width);
        }
    }
}

/// Neighbouring results have different weights, so vectors run across rows instead: `lanes` rows are interleaved.
void resample_columns(const Taps& taps, const Planes& in, const Planes& out) {
    constexpr int lanes = 8;
    using Register = Lanes<lanes>;
    const Rect from = in.rect();
    const Rect to = out.rect();
    const Planes scratch({0, 0, lanes * (from.width + to.width), 1}, 1);
    float* const columns = scratch.row(0, 0);
    float* const results = columns + std::ptrdiff_t{lanes} * from.width;
    const int line_count = to.height * out.channels();
    for (int first_line = 0; first_line < line_count; first_line += lanes) {
        std::array<const float*, lanes> sources{};
        std::array<float*, lanes> targets{};
        for (int lane = 0; lane < lanes; ++lane) {
            const int line = std::min(first_line + lane, line_count - 1);
            sources[lane] = in.row(line % out.channels(), to.y + line / out.channels());
            targets[lane] = out.row(line % out.channels(), to.y + line / out.channels());
        }
        vectorised([=, count = taps.count, table = taps.line(to.x)] {
            LORIKEET_INDEPENDENT
            for (int x = 0; x < from.width; ++x) {
#pragma GCC unroll 8
                for (int lane = 0; lane < lanes; ++lane) {
                    columns[x * lanes + lane] = sources[lane][x];
                }
            }
            for (int x = 0; x < to.width; ++x) {
                const float* const line = table + std::ptrdiff_t{x} * (count + 1);
                const float* const pixels = columns + (int(line[0]) - from.x) * lanes;
                Register::Floats sum{};
                for (int tap = 0; tap < count; ++tap) {
                    Register::add_product(sum, line[1 + tap], pixels + tap * lanes);
                }
                Register::store(sum, results + x * lanes);
            }
            LORIKEET_INDEPENDENT
            for (int x = 0; x < to.width; ++x) {
#pragma GCC unroll 8
                for (int lane = 0; lane < lanes; ++lane) {
                    targets[lane][x] = results[x * lanes + lane];
                }
            }
        });
    }
}

} // namespace

AreaOp resample_axis(Size input, Axis axis, const Resampling& resampling) {
    const bool horizontal = axis == Axis::horizontal;
    const Taps taps = make_taps(resampling, horizontal ? input.width : input.height);
    return {
        .size = horizontal ? Size{resampling.length, input.height} : Size{input.width, resampling.length},
        .reads =
            [=](const Rect& r) {
                return horizontal
                           ? Rect::between(taps.first(r.x), r.y, taps.first(r.right() - 1) + taps.count, r.bottom())
                           : Rect::between(r.x, taps.first(r.y), r.right(), taps.first(r.bottom() - 1) + taps.count);
            },
        .cost = 8.0 * taps.count,
        .cpu = [=](const Planes& in,
                   const Planes& out) { (horizontal ? resample_columns : resample_rows)(taps, in, out); },
        .gpu =
            {
                .source = fmt::format("#define HORIZONTAL {}\n#include \"passes/resample_axis.glsl\"\n", horizontal),
                .arguments = {taps.table, taps.count},
                .thread_pixels = {horizontal ? 1 : 4, 1},
            },
    };
}

} // namespace lorikeet::filters
