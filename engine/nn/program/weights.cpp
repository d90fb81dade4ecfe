#include "engine/nn/program/weights.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace lorikeet::nn {

std::string weights_key(const Convolution& convolution, std::string_view form) {
    const View& weights = convolution.weights;
    return fmt::format("{} {} {} {}", form, weights.offset, fmt::join(weights.shape, ","),
                       fmt::join(weights.strides, ","));
}

std::vector<float> weight_matrix(const View& weights, const std::vector<float>& numbers, std::int64_t rows,
                                 std::int64_t columns) {
    std::vector<float> matrix(rows * columns);
    const View by_row = transposed(weights, {2, 3, 1, 0});
    const std::int64_t outputs = by_row.shape.back();
    // A cache line of each row at a time, or every read would miss the cache.
    constexpr std::int64_t band = 16;
    for (std::int64_t first = 0; first < outputs; first += band) {
        float* row = matrix.data();
        for_each_index({by_row.shape.begin(), by_row.shape.end() - 1}, [&](const Shape& index) {
            const float* const from = &numbers[place_of(by_row, index)];
            for (std::int64_t output = first; output < std::min(first + band, outputs); ++output) {
                row[output] = from[output * by_row.strides.back()];
            }
            row += columns;
        });
    }
    return matrix;
}

} // namespace lorikeet::nn
