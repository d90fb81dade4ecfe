#pragma once

#include "engine/nn/program/program.hpp"

#include <string_view>

namespace lorikeet::nn {

/// Tells apart the convolutions that read one constant in different ways.
std::string weights_key(const Convolution& convolution, std::string_view form);

/// What `make` makes of a convolution's weights. It is made once, however many programs use them.
template <class Made, class Make>
std::shared_ptr<const Made> repacked(const Program& program, const Convolution& convolution, std::string_view form,
                                     Make make) {
    const Numbers& numbers = *program.buffers[convolution.weights.buffer].constant;
    return numbers.derived<Made>(weights_key(convolution, form), [&] { return make(numbers.floats()); });
}

/// The weights as a matrix of `rows` x `columns`, padded with zeros. There is a row for each product, in the order
/// kernel row, kernel column, input channel, and a column for each output channel.
std::vector<float> weight_matrix(const View& weights, const std::vector<float>& numbers, std::int64_t rows,
                                 std::int64_t columns);

} // namespace lorikeet::nn
