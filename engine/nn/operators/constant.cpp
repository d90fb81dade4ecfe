#include "engine/nn/operators/operators.hpp"

#include <algorithm>
#include <cmath>

namespace lorikeet::nn {
namespace {

Value constant(Call& c) {
    if (c.has_attribute("value")) {
        return c.builder.constant(attribute(c.node, "value", Tensor()));
    }
    if (c.has_attribute("value_int")) {
        return c.builder.scalar(double(attribute<std::int64_t>(c.node, "value_int", 0)), Kind::integer);
    }
    if (c.has_attribute("value_ints")) {
        return c.builder.constant(Tensor::of_integers(attribute(c.node, "value_ints", Integers())));
    }
    if (c.has_attribute("value_float")) {
        return c.builder.scalar(c.real("value_float", 0));
    }
    require(c.has_attribute("value_floats"), "text and sparse constants are not supported");
    const std::vector<float> values = attribute(c.node, "value_floats", std::vector<float>());
    return c.builder.constant(Tensor::of_reals({std::ssize(values)}, values));
}

Value constant_of_shape(Call& c) {
    const Value one = c.builder.constant(attribute(c.node, "value", Tensor::of_reals({}, {0})));
    return one.as(broadcast(c.builder.reshape(one, {}), c.integers(0)));
}

Value range(Call& c) {
    const auto single = [&](std::size_t input) {
        require(c[input].count() == 1, "each of its inputs must be a single number");
        return c.numbers(input).front();
    };
    const double start = single(0);
    const double step = single(2);
    const double count = std::max(std::ceil((single(1) - start) / step), 0.0);
    require(count <= 1 << 22, "it would count too far");
    std::vector<double> values(static_cast<std::size_t>(count));
    for (std::size_t i = 0; i < values.size(); ++i) {
        values[i] = start + double(i) * step;
    }
    return c.builder.constant(Tensor::of({std::int64_t(count)}, c[0].kind, std::move(values)));
}

Value shape(Call& c) {
    const Shape& lengths = c[0].shape;
    const auto bound = [&](const char* name, std::int64_t otherwise) {
        const std::int64_t given = c.integer(name, otherwise);
        return lengths.begin() +
               std::clamp<std::int64_t>(given < 0 ? given + std::ssize(lengths) : given, 0, std::ssize(lengths));
    };
    const auto first = bound("start", 0);
    return c.builder.constant(Tensor::of_integers({first, std::max(first, bound("end", max_rank))}));
}

Value size(Call& c) {
    return c.builder.scalar(double(c[0].count()), Kind::integer);
}

} // namespace

Operators constant_operators() {
    return {
        {"Constant", {constant}},
        {"ConstantOfShape", {constant_of_shape, {0, 0}}},
        {"Range", {range, {0, 2}}},
        {"Shape", {.lower = shape, .reads_only_shape = true}},
        {"Size", {.lower = size, .reads_only_shape = true}},
    };
}

} // namespace lorikeet::nn
