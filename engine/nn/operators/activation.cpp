#include "engine/nn/operators/operators.hpp"

#include <cmath>
#include <numbers>

namespace lorikeet::nn {
namespace {

Value hard_sigmoid(Builder& b, const Value& x, double slope, double shift) {
    return b.map(Op::min, b.map(Op::max, b.map(Op::add, b.map(Op::multiply, x, slope), shift), 0), 1);
}

/// x above zero, and alpha * (exp(exponent) - 1) below.
Value exponential_unit(Builder& b, const Value& x, const Value& exponent, double alpha) {
    // With t = tanh(x / 2), exp(x) - 1 is 2t / (1 - t), which loses no digits near zero.
    const Value t = b.map(Op::tanh, {b.map(Op::multiply, exponent, 0.5)});
    const Value below = b.map(Op::divide, {b.map(Op::multiply, t, 2 * alpha), b.map(Op::subtract, {b.scalar(1), t})});
    return b.map(Op::select, {b.map(Op::less, x, 0), below, x});
}

/// In a form that cannot overflow.
Value softplus(Builder& b, const Value& x) {
    const Value small = b.map(Op::exp, {b.map(Op::multiply, b.map(Op::abs, {x}), -1)});
    return b.map(Op::add, {b.map(Op::max, x, 0), b.map(Op::log, {b.map(Op::add, small, 1)})});
}

Value gelu(Call& c) {
    Builder& b = c.builder;
    const Value& x = c[0];
    Value curve;
    if (c.choice("approximate", {"none", "tanh"}) == "tanh") {
        const Value cubic =
            b.map(Op::multiply, {x, b.map(Op::add, b.map(Op::multiply, b.map(Op::multiply, {x, x}), 0.044715), 1)});
        curve = b.map(Op::tanh, {b.map(Op::multiply, cubic, std::sqrt(2 / std::numbers::pi))});
    } else {
        curve = b.map(Op::erf, {b.map(Op::multiply, x, 1 / std::numbers::sqrt2)});
    }
    return b.map(Op::multiply, {b.map(Op::multiply, x, 0.5), b.map(Op::add, curve, 1)});
}

Value clip(Call& c) {
    Value x = c[0];
    for (const auto& [op, input, name] : {std::tuple(Op::max, 1, "min"), std::tuple(Op::min, 2, "max")}) {
        if (c.has(input)) {
            x = c.builder.map(op, {x, c[input]});
        } else if (c.has_attribute(name)) {
            x = c.builder.map(op, x, c.real(name, 0));
        }
    }
    return x;
}

Value parametric_relu(Call& c) {
    // Before opset 7 a list of slopes went with the channels; since, it broadcasts as anything else does.
    const bool by_channel = c.opset < 7 && c[1].rank() == 1 && c[0].rank() > 1;
    return c.builder.map(Op::leak, {c[0], by_channel ? per_channel(c.builder, c[1], c[0].rank()) : c[1]});
}

Value celu(Call& c) {
    const float alpha = c.real("alpha", 1);
    return exponential_unit(c.builder, c[0], c.builder.map(Op::divide, c[0], alpha), alpha);
}

Value selu(Call& c) {
    const Value unit = exponential_unit(c.builder, c[0], c[0], c.real("alpha", 1.67326319F));
    return c.builder.map(Op::multiply, unit, c.real("gamma", 1.05070102F));
}

Value swish(Call& c) {
    Builder& b = c.builder;
    return b.map(Op::multiply, {c[0], b.map(Op::sigmoid, {b.map(Op::multiply, c[0], c.real("alpha", 1))})});
}

Value softsign(Call& c) {
    Builder& b = c.builder;
    return b.map(Op::divide, {c[0], b.map(Op::add, b.map(Op::abs, {c[0]}), 1)});
}

Value thresholded_relu(Call& c) {
    Builder& b = c.builder;
    return b.map(Op::select, {b.map(Op::less, {b.scalar(c.real("alpha", 1)), c[0]}), c[0], b.scalar(0)});
}

} // namespace

Operators activation_operators() {
    return {
        {"Celu", {celu}},
        {"Clip", {clip}},
        {"Elu", {[](Call& c) { return exponential_unit(c.builder, c[0], c[0], c.real("alpha", 1)); }}},
        {"Gelu", {gelu}},
        {"HardSigmoid",
         {[](Call& c) { return hard_sigmoid(c.builder, c[0], c.real("alpha", 0.2F), c.real("beta", 0.5F)); }}},
        {"HardSwish",
         {[](Call& c) { return c.builder.map(Op::multiply, {c[0], hard_sigmoid(c.builder, c[0], 1.0 / 6, 0.5)}); }}},
        {"LeakyRelu", {[](Call& c) { return c.builder.map(Op::leak, c[0], c.real("alpha", 0.01F)); }}},
        {"Mish", {[](Call& c) {
             return c.builder.map(Op::multiply, {c[0], c.builder.map(Op::tanh, {softplus(c.builder, c[0])})});
         }}},
        {"PRelu", {parametric_relu}},
        {"Relu", {[](Call& c) { return c.builder.map(Op::max, c[0], 0); }}},
        {"Selu", {selu}},
        {"Sigmoid", {[](Call& c) { return c.builder.map(Op::sigmoid, {c[0]}); }}},
        {"Softplus", {[](Call& c) { return softplus(c.builder, c[0]); }}},
        {"Softsign", {softsign}},
        {"Swish", {swish}},
        {"Tanh", {[](Call& c) { return c.builder.map(Op::tanh, {c[0]}); }}},
        {"ThresholdedRelu", {thresholded_relu}},
    };
}

} // namespace lorikeet::nn
