#include "engine/nn/cpu/panels.hpp"

#include "engine/core/simd.hpp"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace lorikeet::nn {
namespace {

/// This much of a panel stays in the first-level cache.
constexpr int depth_at_once = 128;

/// `Rows` rows of a product with one whole panel. Six of them fill 24 of AVX-512's 32 registers.
template <int Rows, bool IsTransposed, class L>
void multiply_rows(Matrix<const float> left, const float* panel, int depth, bool adds, Matrix<float> product) {
    constexpr int vectors = Panels::width / L::count;
    std::array<std::array<typename L::Floats, vectors>, Rows> sums{};
    for (int k = 0; k < depth; ++k, panel += Panels::width) {
#pragma GCC unroll 24
        for (int i = 0; i < Rows * vectors; ++i) {
            const float factor =
                IsTransposed ? left.first[k * left.step + i / vectors] : left.first[i / vectors * left.step + k];
            L::add_product(sums[i / vectors][i % vectors], factor, panel + i % vectors * L::count);
        }
    }
#pragma GCC unroll 24
    for (int i = 0; i < Rows * vectors; ++i) {
        float* const to = product.first + i / vectors * product.step + i % vectors * L::count;
        if (adds) {
            L::add_product(sums[i / vectors][i % vectors], 1, to);
        }
        L::store(sums[i / vectors][i % vectors], to);
    }
}

/// OpenBLAS uses AVX-512 only on processors that it knows by model, so on any newer than itself it runs at half speed.
template <bool IsTransposed>
void multiply_with_avx512(Matrix<const float> left, int rows, const float* panel, int depth, bool adds,
                          Matrix<float> product) {
    vectorised([=]<class L>(L) {
        if constexpr (L::count == 16) {
            int row = 0;
            const auto take = [&]<int Rows>(std::integral_constant<int, Rows>) {
                for (; row + Rows <= rows; row += Rows) {
                    multiply_rows<Rows, IsTransposed, L>({left.first + row * (IsTransposed ? 1 : left.step), left.step},
                                                         panel, depth, adds,
                                                         {product.first + row * product.step, product.step});
                }
            };
            take(std::integral_constant<int, 6>());
            take(std::integral_constant<int, 4>());
            take(std::integral_constant<int, 1>());
        }
    });
}

/// It is called from inside our tasks, so threads of its own would only compete with them.
void keep_openblas_on_one_thread() {
    [[maybe_unused]] static const bool configured = (openblas_set_num_threads(1), true);
}

} // namespace

void add_transposed_product(Matrix<const float> left, int left_columns, Matrix<const float> right, int right_columns,
                            int count, Matrix<float> sums) {
    keep_openblas_on_one_thread();
    int column = 0;
    for (; simd_level() == Simd::avx512 && column + Panels::width <= right_columns; column += Panels::width) {
        for (int done = 0; done < count; done += depth_at_once) {
            const int depth = std::min(depth_at_once, count - done);
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is filled next
            alignas(64) std::array<float, depth_at_once * Panels::width> panel;
            for (int k = 0; k < depth; ++k) {
                std::copy_n(right.first + (done + k) * right.step + column, Panels::width, &panel[k * Panels::width]);
            }
            multiply_with_avx512<true>({left.first + done * left.step, left.step}, left_columns, panel.data(), depth,
                                       true, {sums.first + column, sums.step});
        }
    }
    if (column < right_columns) {
        cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, left_columns, right_columns - column, count, 1, left.first,
                    int(left.step), right.first + column, int(right.step), 1, sums.first + column, int(sums.step));
    }
}

Panels::Panels(const float* matrix, int depth, int columns) : depth_(depth) {
    keep_openblas_on_one_thread();
    values_.reserve(std::size_t(depth) * columns);
    for (int first = 0; first < columns; first += width) {
        for (std::ptrdiff_t row = 0; row < depth; ++row) {
            values_.insert(values_.end(), matrix + row * columns + first,
                           matrix + row * columns + std::min(first + width, columns));
        }
    }
}

void Panels::multiply(Matrix<const float> left, int rows, int first, int end, Matrix<float> product) const {
    for (int column = first; column < end; column += width) {
        const int count = std::min(width, end - column);
        const float* const panel = &values_[std::size_t(column) * depth_];
        for (int done = 0; done < depth_; done += depth_at_once) {
            const int depth = std::min(depth_at_once, depth_ - done);
            const float* const right = panel + std::ptrdiff_t{done} * count;
            float* const to = product.first + (column - first);
            if (count == width && simd_level() == Simd::avx512) {
                multiply_with_avx512<false>({left.first + done, left.step}, rows, right, depth, done > 0,
                                            {to, product.step});
            } else {
                cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, count, depth, 1, left.first + done,
                            int(left.step), right, count, done == 0 ? 0 : 1, to, int(product.step));
            }
        }
    }
}

} // namespace lorikeet::nn
