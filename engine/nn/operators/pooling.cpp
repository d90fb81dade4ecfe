#include "engine/nn/operators/windows.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

Taps window_taps(const Sliding& window, std::size_t axis, std::int64_t length, bool averages, bool counts_padding) {
    Taps taps = Taps::blank(axis, window.positions, window.length, double(window.stride));
    for (std::int64_t i = 0; i < taps.length; ++i) {
        const std::span row = std::span(taps.taps).subspan(i * taps.each, taps.each);
        float counted = 0;
        for (std::int64_t k = 0; k < taps.each; ++k) {
            const std::int64_t position = i * window.stride - window.pad + k * window.dilation;
            const bool inside = position >= 0 && position < length;
            row[k] = inside ? Taps::Tap{std::int32_t(position), 1} : Taps::Tap{};
            counted += inside || (counts_padding && position < length + window.pad_after) ? 1 : 0;
        }
        for (Taps::Tap& tap : row) {
            tap.weight /= averages ? std::max(counted, 1.0F) : 1;
        }
    }
    return taps;
}

Value pool(Call& c, Combine combine) {
    require(c[0].rank() >= 3, "its input needs a batch, channels and at least one more axis");
    std::vector<Taps> axes;
    for (const Sliding& window : read_windows(c, c.list("kernel_shape", c[0].rank() - 2, 1, 0))) {
        const std::size_t axis = axes.size() + 2;
        axes.push_back(
            window_taps(window, axis, c[0].shape[axis], combine == Combine::sum, c.flag("count_include_pad")));
    }
    return c.builder.resample(combine, c[0], std::move(axes));
}

Value global_pool(Call& c, Combine combine) {
    require(c[0].rank() >= 2, "its input has no channels");
    const Order all = row_major(c[0].rank());
    const Value pooled = c.builder.reduce(combine, c[0], {all.begin() + 2, all.end()});
    const std::int64_t count = element_count({c[0].shape.begin() + 2, c[0].shape.end()});
    return combine == Combine::sum ? c.builder.map(Op::divide, pooled, double(count)) : pooled;
}

} // namespace

Operators pooling_operators() {
    return {
        {"AveragePool", {[](Call& c) { return pool(c, Combine::sum); }}},
        {"GlobalAveragePool", {[](Call& c) { return global_pool(c, Combine::sum); }}},
        {"GlobalMaxPool", {[](Call& c) { return global_pool(c, Combine::max); }}},
        {"MaxPool", {[](Call& c) { return pool(c, Combine::max); }}},
    };
}

} // namespace lorikeet::nn
