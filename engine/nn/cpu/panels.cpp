#include "engine/nn/cpu/panels.hpp"

#include <cblas.h>

#include <algorithm>

namespace lorikeet::nn {

Panels::Panels(const float* matrix, int depth, int columns) : depth_(depth) {
    // It is called from inside our tasks, so threads of its own would only compete with them.
    [[maybe_unused]] static const bool configured = (openblas_set_num_threads(1), true);
    values_.reserve(std::size_t(depth) * columns);
    for (int first = 0; first < columns; first += width) {
        for (std::ptrdiff_t row = 0; row < depth; ++row) {
            values_.insert(values_.end(), matrix + row * columns + first,
                           matrix + row * columns + std::min(first + width, columns));
        }
    }
}

void Panels::multiply(Matrix<const float> left, int rows, int first, int end, Matrix<float> product) const {
    // Below a million products a call, OpenBLAS has AVX-512 kernels that do not copy their factors first.
    constexpr int depth_at_once = 128;
    for (int column = first; column < end; column += width) {
        const int count = std::min(width, end - column);
        const float* const panel = &values_[std::size_t(column) * depth_];
        for (int done = 0; done < depth_; done += depth_at_once) {
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, count, std::min(depth_at_once, depth_ - done),
                        1, left.first + done, int(left.step), panel + std::ptrdiff_t{done} * count, count,
                        done == 0 ? 0 : 1, product.first + (column - first), int(product.step));
        }
    }
}

} // namespace lorikeet::nn
