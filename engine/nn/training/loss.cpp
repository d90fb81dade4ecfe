#include "engine/nn/training/loss.hpp"

#include <numeric>

namespace lorikeet::nn {
namespace {

Value mean_of(Builder& b, const Value& x) {
    return b.reshape(b.map(Op::divide, b.reduce(Combine::sum, x, row_major(x.rank())), double(x.count())), {1});
}

Loss cross_entropy(Builder& b, const Value& scores, const Value& classes) {
    const std::int64_t rows = scores.shape[0];
    std::vector<float> indices(scores.shape[1]);
    std::iota(indices.begin(), indices.end(), 0.0F);
    const Value is_right =
        b.map(Op::equal, {b.constant(Tensor::of_reals({scores.shape[1]}, indices)), b.reshape(classes, {rows, 1})});
    // Less the largest, so that no exponential overflows.
    const Value lowered = b.map(Op::subtract, {scores, b.reduce(Combine::max, scores, {1})});
    const Value exponentials = b.map(Op::exp, {lowered});
    const Value total = b.reduce(Combine::sum, exponentials, {1});
    const Value surprise =
        b.map(Op::subtract, {b.map(Op::log, {total}), b.reduce(Combine::sum, lowered, {1}, is_right)});
    const Value probabilities = b.map(Op::divide, {exponentials, total});
    return {mean_of(b, surprise), b.map(Op::divide, b.map(Op::subtract, {probabilities, is_right}), double(rows))};
}

} // namespace

Loss add_loss(Builder& builder, LossKind kind, const Value& prediction, const Value& target) {
    Builder& b = builder;
    b.set_name("loss");
    if (kind == LossKind::cross_entropy) {
        return cross_entropy(b, prediction, target);
    }
    const Value error = b.map(Op::subtract, {prediction, target});
    const auto count = double(error.count());
    if (kind == LossKind::l2) {
        return {mean_of(b, b.map(Op::multiply, {error, error})), b.map(Op::multiply, error, 2 / count)};
    }
    const Value sign{b.map(Op::subtract, {b.map(Op::less, {b.scalar(0), error}), b.map(Op::less, error, 0)})};
    return {mean_of(b, b.map(Op::abs, {error})), b.map(Op::divide, sign, count)};
}

} // namespace lorikeet::nn
