#include "engine/nn/operators/operators.hpp"

#include "engine/core/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lorikeet::nn {
namespace {

/// Beyond any length, and small enough for sums and products of two not to overflow. Files use the largest integer to
/// mean "to the end".
constexpr std::int64_t largest_integer = max_elements + 1;

std::int64_t bounded(std::int64_t value) {
    return std::clamp(value, -largest_integer, largest_integer);
}

} // namespace

const Value& Call::operator[](std::size_t input) const {
    if (input < inputs_.size()) {
        if (const std::optional<Value>& value = inputs_[input]) {
            return *value;
        }
    }
    throw Error(fmt::format("its input {} is missing", input + 1));
}

std::vector<Value> Call::inputs() const {
    std::vector<Value> values{(*this)[0]};
    for (std::size_t i = 1; i < inputs_.size(); ++i) {
        values.push_back((*this)[i]);
    }
    return values;
}

std::vector<double> Call::numbers(std::size_t input) const {
    std::vector<double> values;
    if (has(input)) {
        const Tensor tensor = builder.tensor((*this)[input]);
        for (std::int64_t i = 0; i < tensor.numbers->size(); ++i) {
            values.push_back(tensor.numbers->at(i));
            require(!std::isnan(values.back()), "one of its settings is not a number");
        }
    }
    return values;
}

Integers Call::integers(std::size_t input) const {
    Integers values;
    for (const double number : numbers(input)) {
        values.push_back(std::int64_t(std::clamp<double>(number, -largest_integer, largest_integer)));
    }
    return values;
}

Integers Call::integers(std::size_t input, const std::string& name) const {
    Integers values = attribute(node, name, integers(input));
    std::ranges::transform(values, values.begin(), bounded);
    return values;
}

std::int64_t Call::integer(const std::string& name, std::int64_t otherwise) const {
    return bounded(attribute(node, name, otherwise));
}

bool Call::flag(const std::string& name, bool otherwise) const {
    return integer(name, otherwise ? 1 : 0) != 0;
}

std::string Call::choice(const std::string& name, const std::vector<std::string>& choices) const {
    const std::string chosen = attribute(node, name, std::string());
    if (!chosen.empty() && std::ranges::count(choices, chosen) == 0) {
        throw Error(fmt::format("its {} is '{}', not one of {}", name, chosen, join(choices, ", ")));
    }
    return chosen.empty() ? choices.front() : chosen;
}

Integers Call::list(const std::string& name, std::size_t count, std::int64_t least, std::int64_t otherwise) const {
    Integers values = attribute(node, name, Integers(count, otherwise));
    const auto in_range = [&](std::int64_t value) { return value >= least && value <= max_side; };
    if (values.size() != count || !std::ranges::all_of(values, in_range)) {
        throw Error(fmt::format("its {} must be {} number(s) from {} to {}", name, count, least, max_side));
    }
    return values;
}

Value Call::as(const std::string& type, std::vector<std::optional<Value>> inputs) const {
    Call other(scope, builder, node, opset, std::move(inputs));
    return operators().at(type).lower(other);
}

Value Call::as(const std::string& type, std::vector<std::optional<Value>> inputs,
               std::map<std::string, Attribute> attributes) const {
    const Node other{.type = type, .attributes = std::move(attributes)};
    return Call(scope, builder, other, opset, {}).as(type, std::move(inputs));
}

Value Call::give(const std::vector<Value>& outputs) {
    require(!outputs.empty(), "it has no outputs");
    further_outputs.assign(outputs.begin() + 1, outputs.end());
    return outputs.front();
}

void require(bool condition, const char* otherwise) {
    if (!condition) {
        throw Error(otherwise);
    }
}

std::size_t to_axis(std::int64_t axis, std::size_t rank) {
    const auto count = std::int64_t(rank);
    if (axis < -count || axis >= count) {
        throw Error(fmt::format("there is no axis {} in {} dimension(s)", axis, rank));
    }
    return std::size_t(axis < 0 ? axis + count : axis);
}

std::vector<std::size_t> to_axes(const Integers& axes, std::size_t rank) {
    std::vector<std::size_t> result;
    for (const std::int64_t axis : axes) {
        require(std::ranges::count(result, to_axis(axis, rank)) == 0, "it names an axis twice");
        result.push_back(to_axis(axis, rank));
    }
    return result;
}

Value per_channel(Builder& builder, const Value& list, std::size_t rank) {
    require(rank >= 2, "its input has no channels");
    Shape shape(rank - 1, 1);
    shape.front() = list.count();
    return builder.reshape(list, shape);
}

Value stacked(Builder& builder, std::vector<Value> parts, std::int64_t axis) {
    require(!parts.empty(), "it has nothing to join");
    const std::size_t place = to_axis(axis, parts.front().rank() + 1);
    for (Value& part : parts) {
        require(place <= part.rank(), "its parts differ in shape");
        Shape shape = part.shape;
        shape.insert(shape.begin() + std::ptrdiff_t(place), 1);
        part = builder.reshape(part, shape);
    }
    return builder.concat(parts, place);
}

Value positions_along(Builder& builder, const Shape& shape, std::size_t axis) {
    require(shape[axis] <= 1 << 24, "its axis is too long");
    Shape list(shape.size() - axis, 1);
    list.front() = shape[axis];
    std::vector<double> positions(shape[axis]);
    std::iota(positions.begin(), positions.end(), 0);
    return {broadcast(builder.constant(Tensor::of(list, Kind::integer, std::move(positions))), shape), Kind::integer};
}

const Operators& operators() {
    static const Operators all = [] {
        Operators merged;
        for (const auto group :
             {activation_operators, arithmetic_operators, attention_operators, constant_operators,
              control_flow_operators, convolution_operators, einsum_operators, indexing_operators, matrix_operators,
              movement_operators, normalization_operators, pooling_operators, quantization_operators,
              reduction_operators, reshaping_operators, resizing_operators, sequence_operators}) {
            merged.merge(group());
        }
        return merged;
    }();
    return all;
}

} // namespace lorikeet::nn
