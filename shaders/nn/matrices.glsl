// Cooperative matrices of 16 x 16, with fp16 factors and fp32 sums. They move to and from `stage`, which the including
// file declares; places and steps count its 16-byte elements. A right matrix is stored a column at a time, unless it
// says otherwise.

#if MATRICES == EMULATED_MATRICES
#include "nn/emulated_matrices.glsl"
#else
#define TEAM int(gl_SubgroupID)
#define MEMBER int(gl_SubgroupInvocationID)
#define TEAM_BARRIER subgroupBarrier()

#define LeftPart fcoopmatNV<16, gl_ScopeSubgroup, PART_ROWS, PART_DEPTH>
#define SumsPart fcoopmatNV<32, gl_ScopeSubgroup, PART_ROWS, PART_COLUMNS>
#if MATRICES == KHR_MATRICES
// This scope is only a mark; see engine/gpu/khr_matrices.hpp.
#define RightPart fcoopmatNV<16, gl_ScopeWorkgroup, PART_DEPTH, PART_COLUMNS>
#else
#define RightPart LeftPart
#endif

// Intel's matrices are smaller, so each of ours is a grid of the device's. Elsewhere that has one part.
const int PARTS_DOWN = 16 / PART_ROWS;
const int PARTS_ACROSS = 16 / PART_COLUMNS;
const int PARTS_DEEP = 16 / PART_DEPTH;
#define Left LeftPart[PARTS_DOWN][PARTS_DEEP]
#define Right RightPart[PARTS_DEEP][PARTS_ACROSS]
#define Sums SumsPart[PARTS_DOWN][PARTS_ACROSS]

#define EACH(index, count) [[unroll]] for (int index = 0; index < count; ++index)
#define EACH_SUMS EACH(m_, PARTS_DOWN) EACH(n_, PARTS_ACROSS)
#define SUMS_PLACE(at, step) (at) + m_ * PART_ROWS * (step) + n_ * PART_COLUMNS / 4, step, false

#define LOAD_LEFT(matrix, at, step) EACH(m_, PARTS_DOWN) EACH(k_, PARTS_DEEP) \
    coopMatLoadNV(matrix[m_][k_], stage, (at) + m_ * PART_ROWS * (step) + k_ * PART_DEPTH / 8, step, false)
#define LOAD_RIGHT(matrix, at, step) EACH(k_, PARTS_DEEP) EACH(n_, PARTS_ACROSS) \
    coopMatLoadNV(matrix[k_][n_], stage, (at) + n_ * PART_COLUMNS * (step) + k_ * PART_DEPTH / 8, step, true)
#define LOAD_RIGHT_BY_ROWS(matrix, at, step) EACH(k_, PARTS_DEEP) EACH(n_, PARTS_ACROSS) \
    coopMatLoadNV(matrix[k_][n_], stage, (at) + k_ * PART_DEPTH * (step) + n_ * PART_COLUMNS / 8, step, false)
#define LOAD_SUMS(matrix, at, step) EACH_SUMS coopMatLoadNV(matrix[m_][n_], stage, SUMS_PLACE(at, step))
#define STORE_SUMS(matrix, at, step) EACH_SUMS coopMatStoreNV(matrix[m_][n_], stage, SUMS_PLACE(at, step))
#define CLEAR(sums) EACH_SUMS sums[m_][n_] = SumsPart(0.0)
#define DIVIDE(sums, divisors) EACH_SUMS sums[m_][n_] = sums[m_][n_] / divisors[m_][n_]
#define MULTIPLY_ADD(sums, left, right) EACH_SUMS EACH(k_, PARTS_DEEP) \
    sums[m_][n_] = coopMatMulAddNV(left[m_][k_], right[k_][n_], sums[m_][n_])
#endif

uvec4 pack_halves(vec4 a, vec4 b) {
    return uvec4(packHalf2x16(a.xy), packHalf2x16(a.zw), packHalf2x16(b.xy), packHalf2x16(b.zw));
}

// For numbers that may be too large.
uvec4 to_halves(vec4 a, vec4 b) {
    if (!all(lessThanEqual(max(abs(a), abs(b)), vec4(LARGEST_HALF)))) {
        overflowed = 1;
    }
    return pack_halves(a, b);
}
