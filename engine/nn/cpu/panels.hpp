#pragma once

#include "engine/core/system/memory.hpp"

#include <cstdint>

namespace lorikeet::nn {

/// A row-major matrix of floats.
template <class Float>
struct Matrix {
    Float* first = nullptr;
    /// From one row to the next.
    std::int64_t step = 0;
};

/// Products are fastest if the right matrix has a multiple of this many columns, and no more than Panels::width.
constexpr int narrowest_panel = 16;

/// On this thread alone.
void multiply(Matrix<const float> left, int rows, int depth, Matrix<const float> right, int columns,
              Matrix<float> product);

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

    [[nodiscard]] std::size_t bytes() const { return values_->bytes().size(); }

    /// On this thread alone, with the columns from `first`, a multiple of `width`, up to `end`.
    void multiply(Matrix<const float> left, int rows, int first, int end, Matrix<float> product) const;

private:
    int depth_;
    /// Aligned, so that no vector spans two cache lines.
    std::shared_ptr<Block> values_;
};

} // namespace lorikeet::nn
