#include "engine/nn/operators/windows.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace lorikeet::nn {
namespace {

constexpr std::int64_t most_weights = 250'000'000;

void check_ranks(const Call& c) {
    require(c[0].rank() == 3 || c[0].rank() == 4, "only convolutions in one or two dimensions are supported");
    require(c[1].rank() == c[0].rank() && c[1].count() > 0, "its weights do not fit its input");
    require(c[1].count() <= most_weights, "it has too many weights");
}

/// A sequence becomes an image of one row.
Value as_image(Builder& b, const Value& x) {
    return x.rank() == 4 ? x : b.reshape(x, {x.shape[0], x.shape[1], 1, x.shape[2]});
}

Value with_bias_in_rank(Call& c, Value image) {
    if (c.has(2)) {
        require(c[2].count() == image.shape[1], "its bias does not fit its weights");
        image = c.builder.map(Op::add, {image, per_channel(c.builder, c[2], 4)});
    }
    return c[0].rank() == 4 ? image : c.builder.reshape(image, {image.shape[0], image.shape[1], image.shape[3]});
}

Value convolve_groups(Builder& b, Value x, const Value& weights, std::int64_t groups, const Sliding& rows,
                      const Sliding& columns) {
    const std::int64_t inputs = weights.shape[1];
    const std::int64_t outputs = weights.shape[0] / groups;
    if (inputs * groups != x.shape[1] || outputs * groups != weights.shape[0]) {
        throw Error(fmt::format("its weights of {} in {} group(s) do not fit an input of {}", to_text(weights.shape),
                                groups, to_text(x.shape)));
    }
    if (inputs == 1 && groups > 1) {
        require(b.is_constant(weights), "a depthwise convolution needs constant weights");
        Taps repeated = Taps::blank(1, weights.shape[0], 1, 0);
        for (std::int64_t i = 0; i < repeated.length; ++i) {
            repeated.taps[i] = {std::int32_t(i / outputs), 1};
        }
        x = outputs == 1 ? x : b.resample(Combine::sum, x, {repeated});
        return b.convolve({x, weights, rows, columns, true}, rows.positions, columns.positions);
    }
    std::vector<Value> parts;
    for (std::int64_t group = 0; group < groups; ++group) {
        const Convolution part{sliced(x, 1, group * inputs, inputs), sliced(weights, 0, group * outputs, outputs), rows,
                               columns};
        parts.push_back(b.convolve(part, rows.positions, columns.positions));
    }
    return groups == 1 ? parts.front() : b.concat(parts, 1);
}

std::int64_t group_count(const Call& c) {
    const std::int64_t groups = c.integer("group", 1);
    require(groups >= 1, "it needs at least one group");
    return groups;
}

Value convolution(Call& c) {
    check_ranks(c);
    Builder& b = c.builder;
    const std::vector<Sliding> windows = read_windows(c, {c[1].shape.begin() + 2, c[1].shape.end()});
    const Sliding rows = windows.size() == 2 ? windows.front() : Sliding{.positions = 1};
    return with_bias_in_rank(
        c, convolve_groups(b, as_image(b, c[0]), as_image(b, c[1]), group_count(c), rows, windows.back()));
}

/// One axis of a transposed convolution. `positions` is the length of the result, and `pad` what is cut before it.
Sliding transposed_window(const Call& c, std::size_t axis) {
    const std::size_t count = c[0].rank() - 2;
    Sliding window{
        {c[1].shape[axis + 2], c.list("strides", count, 1, 1)[axis], c.list("dilations", count, 1, 1)[axis]}};
    const std::int64_t length = c[0].shape[axis + 2];
    const std::int64_t full =
        (length - 1) * window.stride + window.span() + c.list("output_padding", count, 0, 0)[axis];
    const std::string automatic = c.choice("auto_pad", {"NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"});
    const Integers wanted = attribute(c.node, "output_shape", Integers());
    if (wanted.size() >= count || automatic.starts_with("SAME")) {
        window.positions = wanted.size() >= count ? wanted[wanted.size() - count + axis] : length * window.stride;
        require(window.positions > 0 && window.positions <= max_elements, "its output shape is out of range");
        const std::int64_t total = std::max<std::int64_t>(full - window.positions, 0);
        window.pad = automatic == "SAME_UPPER" ? total / 2 : total - total / 2;
    } else {
        const Integers pads = c.list("pads", 2 * count, 0, 0);
        window.pad = pads[axis];
        window.positions = full - pads[axis] - pads[axis + count];
    }
    require(window.positions > 0 && length > 0, "its result would be empty");
    return window;
}

/// The plain convolution that makes all the results which lie within one stride at once, as channels.
Sliding phase_window(const Sliding& transposed) {
    const std::int64_t length = divide_up(transposed.span(), transposed.stride);
    return {
        {.length = length, .pad = length - 1}, 0, divide_up(transposed.pad + transposed.positions, transposed.stride)};
}

/// From inputs x outputs x H x W to (outputs, row phase, column phase) x inputs x h x w, with the kernel reversed.
Value phase_weights(Builder& b, const Value& weights, std::int64_t groups, const Sliding& rows,
                    const Sliding& columns) {
    const std::int64_t inputs = weights.shape[0] / groups;
    const Shape split{groups * weights.shape[1],   rows.stride, columns.stride, inputs, phase_window(rows).length,
                      phase_window(columns).length};
    require(element_count(split) <= most_weights && inputs * groups == weights.shape[0],
            "its weights do not fit its strides or groups");
    const Numbers& given = b.numbers(weights);
    const std::string key = fmt::format("phases {} {} {} {} {} {}", weights.offset, fmt::join(weights.strides, ","),
                                        to_text(weights.shape), to_text(split), rows.dilation, columns.dilation);
    const auto numbers = given.derived<Numbers>(key, [&] {
        std::vector<float> moved(element_count(split));
        const View layout{.shape = split, .strides = dense_strides(split, row_major(split.size()))};
        Shape to(split.size());
        for_each_index(weights.shape, [&](const Shape& from) {
            const std::int64_t y = from[2] * rows.dilation;
            const std::int64_t x = from[3] * columns.dilation;
            to = {from[0] / inputs * weights.shape[1] + from[1],
                  y % rows.stride,
                  x % columns.stride,
                  from[0] % inputs,
                  split[4] - 1 - y / rows.stride,
                  split[5] - 1 - x / columns.stride};
            moved[place_of(layout, to)] = given.floats()[place_of(weights, from)];
        });
        return moved;
    });
    return b.constant({{split[0] * split[1] * split[2], inputs, split[4], split[5]}, Kind::real, numbers});
}

/// As a plain convolution and a pixel shuffle, so that it shares their kernels.
Value transposed_convolution(Call& c) {
    check_ranks(c);
    Builder& b = c.builder;
    const Sliding rows = c[0].rank() == 4 ? transposed_window(c, 0) : Sliding{.positions = 1};
    const Sliding columns = transposed_window(c, c[0].rank() - 3);
    const Value weights = phase_weights(b, as_image(b, c[1]), group_count(c), rows, columns);
    const Value phases =
        convolve_groups(b, as_image(b, c[0]), weights, group_count(c), phase_window(rows), phase_window(columns));
    const Shape& from = phases.shape;
    const std::int64_t channels = from[1] / (rows.stride * columns.stride);
    const Value split = b.reshape(phases, {from[0], channels, rows.stride, columns.stride, from[2], from[3]});
    const Value whole = b.reshape({transposed(split, {0, 1, 4, 2, 5, 3})},
                                  {from[0], channels, from[2] * rows.stride, from[3] * columns.stride});
    return with_bias_in_rank(c,
                             {sliced(sliced(whole, 2, rows.pad, rows.positions), 3, columns.pad, columns.positions)});
}

} // namespace

Operators convolution_operators() {
    return {
        {"Conv", {convolution, {1, 1}}},
        {"ConvTranspose", {transposed_convolution, {1, 1}}},
    };
}

} // namespace lorikeet::nn
