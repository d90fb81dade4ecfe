#include "engine/nn/cpu/panels.hpp"

#include "engine/core/system/simd.hpp"

#include <cblas.h>

#include <algorithm>
#include <array>
#include <cstring>

namespace lorikeet::nn {
namespace {

/// This much of a panel stays in the first-level cache.
constexpr int depth_at_once = 128;

/// One product, or what is left of it. The left matrix may have its rows or its columns together.
struct Product {
    const float* left = nullptr;
    std::int64_t left_step = 0;
    Matrix<const float> right;
    int depth = 0;
    bool adds = false;
    Matrix<float> result;
};

/// `Rows` rows and `Vectors` vectors of the result, in registers.
template <int Rows, int Vectors, bool IsTransposed, class L>
void multiply_block(const Product& p, std::int64_t row, int column) {
    std::array<std::array<typename L::Floats, Vectors>, Rows> sums{};
    const std::int64_t step = p.left_step;
    const float* left = p.left + row * (IsTransposed ? 1 : step);
    const float* right = p.right.first + column;
#pragma GCC unroll 2
    for (int k = p.depth; k > 0; --k, right += p.right.step, left += IsTransposed ? step : 1) {
#pragma GCC unroll 24
        for (int i = 0; i < Rows * Vectors; ++i) {
            L::add_product(sums[i / Vectors][i % Vectors], left[i / Vectors * (IsTransposed ? 1 : step)],
                           right + i % Vectors * L::count);
        }
    }
    const Matrix<float> result = p.result;
    const bool adds = p.adds;
#pragma GCC unroll 24
    for (int i = 0; i < Rows * Vectors; ++i) {
        float* const to = result.first + (row + i / Vectors) * result.step + column + i % Vectors * L::count;
        if (adds) {
            L::add_product(sums[i / Vectors][i % Vectors], 1, to);
        }
        L::store(sums[i / Vectors][i % Vectors], to);
    }
}

/// As many blocks of `Rows` rows as there are from `row` on. Returns the first row that is left.
template <int Rows, bool IsTransposed, class L>
int multiply_rows(const Product& product, int row, int rows, int columns) {
    constexpr int widest = L::count == 16 ? 4 : 2;
    for (; row + Rows <= rows; row += Rows) {
        int column = 0;
        for (; column + widest * L::count <= columns; column += widest * L::count) {
            multiply_block<Rows, widest, IsTransposed, L>(product, row, column);
        }
        if constexpr (L::count == 16) {
            if (column + 2 * L::count <= columns) {
                multiply_block<Rows, 2, IsTransposed, L>(product, row, column);
                column += 2 * L::count;
            }
            if (column < columns) {
                multiply_block<Rows, 1, IsTransposed, L>(product, row, column);
            }
        }
    }
    return row;
}

/// Six rows fill 24 of AVX-512's 32 registers, or 12 of AVX2's 16. `columns` is a multiple of narrowest_panel.
template <bool IsTransposed>
void multiply_in_registers(const Product& product, int rows, int columns) {
    vectorised([=]<class L>(L) {
        if constexpr (L::count >= 8) {
            int row = multiply_rows<6, IsTransposed, L>(product, 0, rows, columns);
            row = multiply_rows<4, IsTransposed, L>(product, row, rows, columns);
            multiply_rows<1, IsTransposed, L>(product, row, rows, columns);
        }
    });
}

/// OpenBLAS would copy both factors for each of these small products, and it uses AVX-512 only on processors that it
/// knows by model. It gets the columns that do not fill our vectors, and processors that have none.
template <bool IsTransposed>
void multiply_either(const Product& p, int rows, int columns) {
    const int own = simd_level() == Simd::baseline ? 0 : columns - columns % narrowest_panel;
    if (own > 0) {
        multiply_in_registers<IsTransposed>(p, rows, own);
    }
    if (own < columns) {
        // It is called from inside our tasks, so threads of its own would only compete with them.
        [[maybe_unused]] static const bool configured = (openblas_set_num_threads(1), true);
        const auto left_step = int(std::max<std::int64_t>(p.left_step, IsTransposed ? rows : p.depth));
        cblas_sgemm(CblasRowMajor, IsTransposed ? CblasTrans : CblasNoTrans, CblasNoTrans, rows, columns - own, p.depth,
                    1, p.left, left_step, p.right.first + own, int(p.right.step), p.adds ? 1 : 0, p.result.first + own,
                    int(p.result.step));
    }
}

} // namespace

void multiply(Matrix<const float> left, int rows, int depth, Matrix<const float> right, int columns,
              Matrix<float> product) {
    for (int done = 0; done < depth; done += depth_at_once) {
        multiply_either<false>({left.first + done,
                                left.step,
                                {right.first + done * right.step, right.step},
                                std::min(depth_at_once, depth - done),
                                done > 0,
                                product},
                               rows, columns);
    }
}

void add_transposed_product(Matrix<const float> left, int left_columns, Matrix<const float> right, int right_columns,
                            int count, Matrix<float> sums) {
    for (int column = 0; column < right_columns; column += Panels::width) {
        const int columns = std::min(Panels::width, right_columns - column);
        for (int done = 0; done < count; done += depth_at_once) {
            const int depth = std::min(depth_at_once, count - done);
            Matrix<const float> part{right.first + done * right.step + column, right.step};
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): it is filled next
            alignas(64) std::array<float, depth_at_once * Panels::width> panel;
            if (right.step > Panels::width) {
                for (int k = 0; k < depth; ++k) {
                    std::copy_n(part.first + k * part.step, columns, &panel[k * Panels::width]);
                }
                part = {panel.data(), Panels::width};
            }
            multiply_either<true>(
                {left.first + done * left.step, left.step, part, depth, true, {sums.first + column, sums.step}},
                left_columns, columns);
        }
    }
}

Panels::Panels(const float* matrix, int depth, int columns)
    : depth_(depth), values_(heap()->allocate(std::size_t(depth) * columns * sizeof(float))) {
    auto* to = reinterpret_cast<float*>(values_->bytes().data());
    for (int first = 0; first < columns; first += width) {
        for (std::ptrdiff_t row = 0; row < depth; ++row) {
            to = std::copy_n(matrix + row * columns + first, std::min(width, columns - first), to);
        }
    }
}

void Panels::multiply(Matrix<const float> left, int rows, int first, int end, Matrix<float> product) const {
    const auto* const values = reinterpret_cast<const float*>(values_->bytes().data());
    for (int column = first; column < end; column += width) {
        const int count = std::min(width, end - column);
        nn::multiply(left, rows, depth_, {values + std::ptrdiff_t{column} * depth_, count}, count,
                     {product.first + (column - first), product.step});
    }
}

} // namespace lorikeet::nn
