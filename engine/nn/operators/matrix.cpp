#include "engine/nn/operators/operators.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lorikeet::nn {
namespace {

/// Small matrices would leave most of a kernel's tile empty.
bool suits_batch_of_products(const Value& left, const Value& right) {
    return left.count() > 0 && !right.repeats() &&
           std::equal(left.shape.begin(), left.shape.end() - 2, right.shape.begin(), right.shape.end() - 2) &&
           std::min({left.shape[left.rank() - 2], left.shape.back(), right.shape.back()}) >= 16;
}

/// Each left matrix is an image of one row, with weights of its own.
Value multiply_batch(Builder& b, const Value& left, const Value& right) {
    const std::int64_t rows = left.shape[left.rank() - 2];
    const std::int64_t depth = left.shape.back();
    const std::int64_t count = left.count() / rows / depth;
    const Value weights = b.reshape(right, {count, 1, depth, right.shape.back()});
    const Value product = b.convolve({.source = transposed(b.reshape(left, {count, 1, rows, depth}), {0, 3, 1, 2}),
                                      .weights = transposed(sliced(weights, 0, 0, 1), {3, 2, 0, 1}),
                                      .weights_step = weights.strides[0]},
                                     1, rows);
    Shape shape = left.shape;
    shape.back() = right.shape.back();
    return b.reshape(left.as(transposed(product, channels_last(4))), shape);
}

/// Each has at least two dimensions.
Value multiply_matrices(Builder& b, const Value& left, const Value& right) {
    const std::int64_t depth = left.shape.back();
    const std::int64_t columns = right.shape.back();
    if (right.shape[right.rank() - 2] != depth) {
        throw Error(fmt::format("the shapes {} and {} do not fit together", to_text(left.shape), to_text(right.shape)));
    }
    if (!(b.is_constant(left) && b.is_constant(right)) && right.rank() == 2 && left.count() > 0 && columns > 0 &&
        !right.repeats()) {
        // A 1 x 1 convolution, with each row as a pixel. An image keeps its axes, so that it can still be tiled.
        const Value pixels = left.rank() == 4 ? left : b.reshape(left, {1, 1, left.count() / depth, depth});
        const Value weights = b.reshape(right.as(transposed(right, {1, 0})), {columns, depth, 1, 1});
        const Value product = b.convolve({transposed(pixels, {0, 3, 1, 2}), weights}, pixels.shape[1], pixels.shape[2]);
        Shape shape = left.shape;
        shape.back() = columns;
        return b.reshape(left.as(transposed(product, channels_last(4))), shape);
    }
    if (suits_batch_of_products(left, right) && !(b.is_constant(left) && b.is_constant(right))) {
        return multiply_batch(b, left, right);
    }
    Shape left_shape = left.shape;
    left_shape.push_back(1);
    Shape right_shape = right.shape;
    right_shape.insert(right_shape.end() - 2, 1);
    Shape shape = broadcast_shape(left_shape, right_shape);
    const Value sums = b.reduce(Combine::sum, left.as(broadcast(b.reshape(left, left_shape), shape)),
                                {shape.size() - 2}, right.as(broadcast(b.reshape(right, right_shape), shape)));
    shape.erase(shape.end() - 2);
    return b.reshape(sums, shape);
}

Value matmul(Call& c) {
    Builder& b = c.builder;
    require(c[0].rank() > 0 && c[1].rank() > 0, "it cannot multiply a single number");
    const bool row = c[0].rank() == 1;
    const bool column = c[1].rank() == 1;
    const Value product = multiply_matrices(b, row ? b.reshape(c[0], {1, c[0].count()}) : c[0],
                                            column ? b.reshape(c[1], {c[1].count(), 1}) : c[1]);
    Shape shape = product.shape;
    shape.erase(shape.end() - (row ? 2 : 1), shape.end() - (column ? 0 : 1));
    return b.reshape(product, shape);
}

Value gemm(Call& c) {
    Builder& b = c.builder;
    const auto matrix = [&](const Value& x, const char* transposes) {
        require(x.rank() >= 2 && x.count() > 0, "its inputs must be matrices");
        // Models converted from Caffe leave further axes on them.
        const Value flat = b.reshape(x, {x.shape.front(), x.count() / x.shape.front()});
        return c.flag(transposes) ? flat.as(transposed(flat, {1, 0})) : flat;
    };
    const auto scaled = [&](const Value& x, const char* by) {
        return c.real(by, 1) == 1 ? x : b.map(Op::multiply, x, c.real(by, 1));
    };
    const Value product = scaled(multiply_matrices(b, matrix(c[0], "transA"), matrix(c[1], "transB")), "alpha");
    return c.has(2) ? b.map(Op::add, {product, scaled(c[2], "beta")}) : product;
}

} // namespace

Operators matrix_operators() {
    return {{"Gemm", {gemm}}, {"MatMul", {matmul}}};
}

} // namespace lorikeet::nn
