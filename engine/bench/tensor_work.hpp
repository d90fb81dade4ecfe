#pragma once

#include "engine/nn/program/builder.hpp"

#include <functional>

/// The arithmetic that `bench --suite tensor` times.
namespace lorikeet::bench {

struct TensorWork {
    std::string name;
    /// "GB/s" or "GFLOP/s", and the bytes or operations of the whole.
    std::string unit;
    double amount = 0;
    /// It can be done in parts of this, one after another.
    std::int64_t batch = 1;
    /// Inputs are uniform within this, which keeps results near 1.
    float spread = 1;
    /// For a part of so many. Its inputs and outputs are parts of the whole's, and what it keeps is shared by all.
    std::function<void(nn::Builder&, std::int64_t)> build;
};

/// `small` suits a computer without a GPU.
enum class TensorSizes : std::uint8_t { small, full };

TensorWork matrix_work(std::int64_t side, std::int64_t batch);
TensorWork copy_work(TensorSizes sizes);
std::vector<TensorWork> tensor_works(TensorSizes sizes);

/// The gradients for the source and the weights of a 3 x 3 convolution that keeps the size.
TensorWork backward_work(std::int64_t inputs, std::int64_t outputs, std::int64_t side, std::int64_t batch);

} // namespace lorikeet::bench
