#include "engine/nn/operators/operators.hpp"

#include <algorithm>
#include <numeric>

namespace lorikeet::nn {
namespace {

using Axes = std::vector<std::size_t>;
using Reducer = Value (*)(Builder&, const Value&, const Axes&);

template <Combine How>
Value plain(Builder& b, const Value& x, const Axes& axes) {
    return b.reduce(How, x, axes);
}

Value mean(Builder& b, const Value& x, const Axes& axes) {
    const Value sum = b.reduce(Combine::sum, x, axes);
    const Value result = b.map(Op::divide, sum, double(x.count()) / double(sum.count()));
    return x.kind == Kind::real ? result : b.map(Op::trunc, {result});
}

Value sum_of_magnitudes(Builder& b, const Value& x, const Axes& axes) {
    return b.reduce(Combine::sum, b.map(Op::abs, {x}), axes);
}

Value sum_of_squares(Builder& b, const Value& x, const Axes& axes) {
    return b.reduce(Combine::sum, x, axes, x);
}

Value length(Builder& b, const Value& x, const Axes& axes) {
    return b.map(Op::sqrt, {sum_of_squares(b, x, axes)});
}

Value log_of_sum(Builder& b, const Value& x, const Axes& axes) {
    return b.map(Op::log, {b.reduce(Combine::sum, x, axes)});
}

Value log_sum_exp(Builder& b, const Value& x, const Axes& axes) {
    const Value top = b.reduce(Combine::max, x, axes);
    return b.map(Op::add, {top, log_of_sum(b, b.map(Op::exp, {b.map(Op::subtract, {x, top})}), axes)});
}

Value drop_unless_kept(Call& c, const Value& reduced, const Axes& axes) {
    Shape shape;
    for (std::size_t d = 0; d < reduced.rank(); ++d) {
        if (c.flag("keepdims", true) || std::ranges::count(axes, d) == 0) {
            shape.push_back(reduced.shape[d]);
        }
    }
    return c.builder.reshape(reduced, shape);
}

Operator reduction(Reducer reducer) {
    const auto lower = [reducer](Call& c) {
        Axes axes = to_axes(c.integers(1, "axes"), c[0].rank());
        if (axes.empty() && !c.flag("noop_with_empty_axes")) {
            axes = row_major(c[0].rank());
        }
        return drop_unless_kept(c, reducer(c.builder, c[0], axes), axes);
    };
    return {lower, {1, 1}};
}

Value index_of(Call& c, Combine extreme) {
    Builder& b = c.builder;
    const std::size_t axis = to_axis(c.integer("axis", 0), c[0].rank());
    const std::int64_t count = c[0].shape[axis];
    require(count <= 1 << 24, "its axis is too long");
    Shape shape(c[0].rank() - axis, 1);
    shape.front() = count;
    std::vector<double> indices(count);
    std::iota(indices.begin(), indices.end(), 0);
    const bool last = c.flag("select_last_index");
    const Value hits = b.map(Op::select, {b.map(Op::equal, {c[0], b.reduce(extreme, c[0], {axis})}),
                                          b.constant(Tensor::of(shape, Kind::integer, std::move(indices))),
                                          b.scalar(last ? 0 : double(count - 1))});
    return drop_unless_kept(c, b.reduce(last ? Combine::max : Combine::min, hits, {axis}), {axis});
}

Value softmax(Call& c, bool logarithm) {
    Builder& b = c.builder;
    // Before opset 13, the axis and all after it counted as one.
    Axes axes{to_axis(c.integer("axis", c.opset < 13 ? 1 : -1), c[0].rank())};
    while (c.opset < 13 && axes.back() + 1 < c[0].rank()) {
        axes.push_back(axes.back() + 1);
    }
    const Value shifted = b.map(Op::subtract, {c[0], b.reduce(Combine::max, c[0], axes)});
    const Value raised = b.map(Op::exp, {shifted});
    return logarithm ? b.map(Op::subtract, {shifted, log_of_sum(b, raised, axes)})
                     : b.map(Op::divide, {raised, b.reduce(Combine::sum, raised, axes)});
}

Value to_unit_length(Call& c) {
    Builder& b = c.builder;
    const Axes axes{to_axis(c.integer("axis", -1), c[0].rank())};
    const Value norm = c.integer("p", 2) == 1 ? sum_of_magnitudes(b, c[0], axes) : length(b, c[0], axes);
    return b.map(Op::select, {norm, b.map(Op::divide, {c[0], norm}), b.scalar(0)});
}

} // namespace

Operators reduction_operators() {
    return {
        {"ArgMax", {[](Call& c) { return index_of(c, Combine::max); }}},
        {"ArgMin", {[](Call& c) { return index_of(c, Combine::min); }}},
        {"LogSoftmax", {[](Call& c) { return softmax(c, true); }}},
        {"LpNormalization", {to_unit_length}},
        {"ReduceL1", reduction(sum_of_magnitudes)},
        {"ReduceL2", reduction(length)},
        {"ReduceLogSum", reduction(log_of_sum)},
        {"ReduceLogSumExp", reduction(log_sum_exp)},
        {"ReduceMax", reduction(plain<Combine::max>)},
        {"ReduceMean", reduction(mean)},
        {"ReduceMin", reduction(plain<Combine::min>)},
        {"ReduceProd", reduction(plain<Combine::product>)},
        {"ReduceSum", reduction(plain<Combine::sum>)},
        {"ReduceSumSquare", reduction(sum_of_squares)},
        {"Softmax", {[](Call& c) { return softmax(c, false); }}},
    };
}

} // namespace lorikeet::nn
