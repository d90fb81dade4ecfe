#pragma once

#include <cstdint>
#include <vector>

namespace lorikeet::nn {

/// A row-major matrix of floats.
template <class Float>
struct Matrix {
    Float* first = nullptr;
    /// From one row to the next.
    std::int64_t step = 0;
};

/// Adds to `sums` the transposed `left` times `right`, which both have `count` rows. On this thread alone.
void add_transposed_product(Matrix<const float> left, int left_columns, Matrix<const float> right, int right_columns,
                            int count, Matrix<float> sums);

/// The right matrix of many products, cut into strips of columns that each lie together in memory.
class Panels {
public:
    static constexpr int width = 64;
    /// Of the left matrix. More would work, but slower.
    static constexpr int best_rows = 112;

    /// From a dense row-major matrix.
    Panels(const float* matrix, int depth, int columns);

    [[nodiscard]] std::size_t bytes() const { return values_.size() * sizeof(float); }

    /// On this thread alone, with the columns from `first`, a multiple of `width`, up to `end`.
    void multiply(Matrix<const float> left, int rows, int first, int end, Matrix<float> product) const;

private:
    int depth_;
    std::vector<float> values_;
};

} // namespace lorikeet::nn
