#include "engine/bench/tensor_work.hpp"

#include "engine/nn/model/scope.hpp"
#include "engine/nn/training/gradients.hpp"

#include <fmt/format.h>

namespace lorikeet::bench {
namespace {

using nn::Builder;
using nn::Op;
using nn::Value;

/// Of a square of floats that is 16 or 256 MiB.
std::int64_t square_side(TensorSizes sizes) {
    return sizes == TensorSizes::full ? 8192 : 2048;
}

/// `trips` counts the tensors that are read or written.
TensorWork elementwise(std::string_view name, TensorSizes sizes, int trips, void (*build)(Builder&, const Value& x)) {
    const std::int64_t side = square_side(sizes);
    const std::size_t bytes = side * side * sizeof(float);
    return {.name = fmt::format("{} {} MiB", name, bytes / mebibyte),
            .unit = "GB/s",
            .amount = double(trips * bytes),
            .build = [=](Builder& b, std::int64_t) { build(b, b.input({side, side})); }};
}

struct Convolved {
    Value source;
    Value weights;
    Value result;
};

Convolved convolve(Builder& b, const nn::Shape& source_shape, std::int64_t outputs) {
    const Value source = b.input(source_shape, nn::channels_last(4));
    const Value weights = b.parameters(0, {outputs, source_shape[1], 3, 3}, nn::matrix_order());
    const nn::Window window{.length = 3, .pad = 1};
    return {source, weights, b.convolve({source, weights, window, window}, source_shape[2], source_shape[3])};
}

TensorWork forward_work(std::int64_t inputs, std::int64_t outputs, std::int64_t side, std::int64_t batch) {
    return {fmt::format("conv2d forward {}:{}:{}, batch {}", inputs, outputs, side, batch),
            "GFLOP/s",
            2 * 9 * double(inputs * outputs * side * side * batch),
            batch,
            std::pow(float(9 * inputs), -0.25F),
            [=](Builder& b, std::int64_t count) {
                b.output(convolve(b, {count, inputs, side, side}, outputs).result, nn::channels_last(4));
            }};
}

} // namespace

TensorWork matrix_work(std::int64_t side, std::int64_t batch) {
    return {batch == 1 ? fmt::format("matmul {}", side) : fmt::format("batch matmul {} x {}", batch, side),
            "GFLOP/s",
            2 * double(batch * side * side * side),
            batch,
            std::pow(float(side), -0.25F),
            [side](Builder& b, std::int64_t count) {
                const nn::Graph graph{.nodes = {{"MatMul", {"left", "right"}, {"product"}}}};
                nn::Scope scope(graph, b);
                scope.set("left", b.input({count, side, side}));
                scope.set("right", b.input({count, side, side}));
                scope.lower(graph.nodes.front());
                b.output(scope.get("product"));
            }};
}

TensorWork backward_work(std::int64_t inputs, std::int64_t outputs, std::int64_t side, std::int64_t batch) {
    return {fmt::format("conv2d backward {}:{}:{}, batch {}", inputs, outputs, side, batch),
            "GFLOP/s",
            2 * forward_work(inputs, outputs, side, batch).amount,
            batch,
            std::pow(float(side * side * batch), -0.25F),
            [=](Builder& b, std::int64_t count) {
                // No output needs the forward pass, so it is dropped.
                const auto [source, weights, result] = convolve(b, {count, inputs, side, side}, outputs);
                const std::vector<Value> gradients = nn::add_gradients(
                    b, result, b.input(result.shape, nn::channels_last(4)), std::array{source, weights});
                b.output(gradients[0], nn::channels_last(4));
                const Value sum =
                    b.parameters(round_up(weights.count(), nn::parameter_alignment), weights.shape, nn::matrix_order());
                b.assign(sum, b.map(Op::add, {sum, gradients[1]}));
            }};
}

TensorWork copy_work(TensorSizes sizes) {
    return elementwise("copy", sizes, 2, [](Builder& b, const Value& x) { b.output(x); });
}

std::vector<TensorWork> tensor_works(TensorSizes sizes) {
    const bool full = sizes == TensorSizes::full;
    std::vector works{
        copy_work(sizes),
        elementwise("vector add", sizes, 3,
                    [](Builder& b, const Value& x) { b.output(b.map(Op::add, {x, b.input(x.shape)})); }),
        elementwise("x += y", sizes, 3,
                    [](Builder& b, const Value& y) {
                        const Value x = b.parameters(0, y.shape, nn::row_major(2));
                        b.assign(x, b.map(Op::add, {x, y}));
                    }),
        elementwise("relu", sizes, 2, [](Builder& b, const Value& x) { b.output(b.map(Op::max, x, 0)); }),
        elementwise("transpose", sizes, 2, [](Builder& b, const Value& x) { b.output({transposed(x, {1, 0})}); }),
        matrix_work(full ? 4096 : 1024, 1),
        matrix_work(full ? 512 : 128, 64),
    };
    for (const auto& [inputs, outputs, side] : {std::array{1, 64, 28}, {64, 256, 28}, {1, 64, 256}, {64, 256, 256}}) {
        const int small_batch = side < 100 ? 8 : 1;
        works.push_back(forward_work(inputs, outputs, side, full ? 32 : small_batch));
        works.push_back(backward_work(inputs, outputs, side, full ? 32 : small_batch));
    }
    return works;
}

} // namespace lorikeet::bench
