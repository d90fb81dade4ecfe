#include "engine/nn/gpu/trial_networks.hpp"

#include "engine/nn/program/builder.hpp"

#include <random>

namespace lorikeet::nn {
namespace {

constexpr std::int64_t channels = 64;

void fill(std::span<float> numbers, float largest) {
    std::minstd_rand random(std::uint32_t(numbers.size()));
    std::ranges::generate(numbers, [&] { return largest * (float(random() % 2001) / 1000 - 1); });
}

/// Padded, and with weights that keep the numbers near 1.
Value convolve(Builder& builder, const Value& source, std::int64_t length, std::int64_t stride = 1) {
    const Shape shape{channels, source.shape[1], length, length};
    std::vector<float> weights(element_count(shape));
    fill(weights, std::sqrt(3.0F * channels / float(weights.size())));
    const Window window{.length = length, .stride = stride, .pad = length / 2};
    return builder.convolve(
        {source, builder.constant(Tensor::of_reals(shape, {weights.begin(), weights.end()})), window, window},
        divide_up(source.shape[2], stride), divide_up(source.shape[3], stride));
}

} // namespace

Program timing_network(int side) {
    Builder builder;
    const Value result = convolve(builder, convolve(builder, builder.input({1, 1, side, side}), 1), 3);
    builder.output(result.as(sliced(result, 2, 0, 1)));
    return std::move(builder).finish();
}

Program checking_network() {
    Builder builder;
    // Enough pixels for the 3 x 3 kernel to be chosen, and not in whole tiles.
    const Value wide = convolve(builder, convolve(builder, builder.input({1, 1, 150, 170}), 1), 3);
    const Value small = convolve(builder, wide, 3, 3);
    builder.output(small);
    const Value tokens = builder.in_order(small.as(transposed(small, channels_last(4))), {0, 1, 2, 3});
    builder.output(builder.attend({.queries = tokens, .keys = tokens, .values = tokens, .scale = 0.125F}));
    return std::move(builder).finish();
}

void fill_input(Executable& executable) {
    const Value& input = executable.program().inputs.front();
    fill({reinterpret_cast<float*>(executable.port(0, input)->bytes().data()), std::size_t(input.count())}, 1);
}

} // namespace lorikeet::nn
