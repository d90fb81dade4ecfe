#include "engine/filters/separable/separable.hpp"
#include "engine/filters/separable/weighted_sum.hpp"

#include <fmt/format.h>

namespace lorikeet::filters {
namespace {

AreaShader make_shader(bool horizontal, const std::vector<float>& weights) {
    const int radius = int(weights.size() / 2);
    const int reach = round_up(radius, 4);
    const auto padding = std::size_t(7 + reach - radius);
    std::vector<float> padded(2 * padding + weights.size() + 1);
    std::ranges::copy(weights, &padded[padding]);
    return {
        .source = fmt::format("#define HORIZONTAL {}\n#include \"passes/convolve_axis.glsl\"\n", horizontal),
        .arguments = {reach},
        .weights = std::move(padded),
        .group = horizontal ? Size{16, 8} : Size{32, 4},
        .thread_pixels = horizontal ? Size{8, 1} : Size{1, 8},
    };
}

} // namespace

AreaOp convolve_axis(Size size, Axis axis, const std::vector<float>& weights) {
    const bool horizontal = axis == Axis::horizontal;
    const int radius = int(weights.size() / 2);
    const auto cpu = [=](const Planes& in, const Planes& out) {
        const Rect rect = out.rect();
        std::vector<const float*> lines(weights.size());
        for (int channel = 0; channel < out.channels(); ++channel) {
            for (int y = rect.y; y < rect.bottom(); ++y) {
                for (int tap = -radius; tap <= radius; ++tap) {
                    lines[std::size_t(tap + radius)] =
                        horizontal ? in.at(channel, rect.x + tap, y) : in.at(channel, rect.x, y + tap);
                }
                weighted_sum(lines, weights.data(), out.row(channel, y), rect.width);
            }
        }
    };
    return {
        .size = size,
        .reads = horizontal ? margin(radius, 0) : margin(0, radius),
        .cost = 4.0 * double(weights.size()),
        .cpu = cpu,
        .gpu = make_shader(horizontal, weights),
    };
}

AreaOp convolve_both_axes(Size size, const std::vector<float>& weights) {
    const int radius = int(weights.size() / 2);
    const int reach = round_up(radius, 4);
    std::vector<float> padded(std::size_t(2 * reach + 4));
    std::ranges::copy(weights, &padded[std::size_t(reach - radius)]);
    return {
        .size = size,
        .reads = margin(radius, radius),
        .cost = 8.0 * double(weights.size()),
        .cpu =
            [across = convolve_axis(size, Axis::horizontal, weights).cpu,
             down = convolve_axis(size, Axis::vertical, weights).cpu, radius](const Planes& in, const Planes& out) {
                const Planes rows(out.rect().grown(0, radius), out.channels());
                across(in, rows);
                down(rows, out);
            },
        .gpu = {.source = fmt::format("#define REACH {}\n#include \"passes/convolve_both_axes.glsl\"\n", reach),
                .weights = std::move(padded),
                .thread_pixels = {1, (32 - 2 * reach) / 8}},
    };
}

} // namespace lorikeet::filters
