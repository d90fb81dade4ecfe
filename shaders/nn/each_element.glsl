// main() for a kernel whose invocations need no help from each other. The file that includes it defines head().

layout(local_size_x = THREADS) in;

void main() {
    int number = workgroup() * THREADS + int(gl_LocalInvocationIndex);
    index[RANK - 1] = LANES * take(number, divide_up(LENGTH(RANK - 1), LANES));
    neighbours = min(LANES, LENGTH(RANK - 1) - index[RANK - 1]);
    [[unroll]] for (int loop = RANK - 2; loop >= 0; --loop) {
        index[loop] = take(number, LENGTH(loop));
    }
    if (number == 0) {
        finish(head());
    }
}
