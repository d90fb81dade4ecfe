#include "engine/filters/separable/weighted_sum.hpp"

#include "engine/core/system/simd.hpp"

#include <algorithm>

namespace lorikeet::filters {
namespace {

/// Sums `Vectors` registers of results at a time, which stay in those registers through all the lines.
template <class Register, int Vectors>
void sum_blocks(std::span<const float* const> lines, const float* weights, float* out, int count) {
    using Floats = Register::Floats;
    constexpr int block = Vectors * Register::count;
    for (int next = 0; next < count; next += block) {
        // The last block overlaps the one before it, so that none is partial.
        const int x = std::min(next, count - block);
        Floats sums[Vectors] = {}; // NOLINT(modernize-avoid-c-arrays): std::array would drop the vector size
        for (std::size_t line = 0; line < lines.size(); ++line) {
            const float* const from = lines[line] + x;
#pragma GCC unroll 8
            for (int i = 0; i < Vectors; ++i) {
                Register::add_product(sums[i], weights[line], from + i * Register::count);
            }
        }
#pragma GCC unroll 8
        for (int i = 0; i < Vectors; ++i) {
            Register::store(sums[i], out + x + i * Register::count);
        }
    }
}

} // namespace

void weighted_sum(std::span<const float* const> lines, const float* weights, float* out, int count) {
    vectorised([=]<class Register>(Register) {
        // It takes eight independent sums to keep two multiply-add units busy.
        if (count >= 8 * Register::count) {
            sum_blocks<Register, 8>(lines, weights, out, count);
        } else if (count >= 4 * Register::count) {
            sum_blocks<Register, 4>(lines, weights, out, count);
        } else if (count >= Register::count) {
            sum_blocks<Register, 1>(lines, weights, out, count);
        } else {
            sum_blocks<Lanes<1>, 1>(lines, weights, out, count);
        }
    });
}

} // namespace lorikeet::filters
