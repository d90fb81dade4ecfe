// For testing the kernels on any device. A team is 64 invocations, each with four neighbouring sums and their row of a
// left matrix. A right matrix is only a note of where it is: its start, and its steps down and across, in halves.

#define TEAM int(gl_LocalInvocationIndex / 64)
#define MEMBER int(gl_LocalInvocationIndex % 64)
#define TEAM_BARRIER barrier()

struct Left {
    uvec4 eights[2];
};
#define Right ivec3
#define Sums vec4

#define OWN_ROW(at, step) ((at) + MEMBER / 4 * (step))
#define LOAD_LEFT(matrix, at, step) matrix = Left(uvec4[](stage[OWN_ROW(at, step)], stage[OWN_ROW(at, step) + 1]))
#define LOAD_RIGHT(matrix, at, step) matrix = ivec3(8 * (at), 1, 8 * (step))
#define LOAD_RIGHT_BY_ROWS(matrix, at, step) matrix = ivec3(8 * (at), 8 * (step), 1)
#define LOAD_SUMS(matrix, at, step) matrix = uintBitsToFloat(stage[OWN_ROW(at, step) + MEMBER % 4])
#define STORE_SUMS(matrix, at, step) stage[OWN_ROW(at, step) + MEMBER % 4] = floatBitsToUint(matrix)
#define CLEAR(sums) sums = vec4(0.0)
#define DIVIDE(sums, divisors) sums /= divisors
#define MULTIPLY_ADD(sums, left, right) sums += emulated_product(left, right)

vec4 emulated_product(Left left, Right right) {
    vec4 sums = vec4(0);
    [[dont_unroll]] for (int column = 0; column < 4; ++column) {
        float sum = 0.0;
        [[unroll]] for (int k = 0; k < 16; ++k) {
            int at = right.x + k * right.y + (MEMBER % 4 * 4 + column) * right.z;
            sum += unpackHalf2x16(left.eights[k / 8][k % 8 / 2])[k % 2] * unpackHalf2x16(stage[at / 8][at % 8 / 2])[at % 2];
        }
        sums = vec4(sums.yzw, sum);
    }
    return sums;
}
