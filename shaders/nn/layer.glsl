// What every kernel of a network starts with. engine/nn/gpu/layer_shader.cpp defines the macros that it does not.
// Each invocation works on four neighbours along the innermost loop at a time.

// Slots, as in engine/nn/program/loops.hpp. Each has the binding two above its number.
#define TARGET 0
#define SOURCE 1
#define SECOND 2
#define THIRD 3
#define SLOTS 10

// Storage, as in engine/nn/program/program.hpp.
#define F32 0
#define F16 1
#define PIXELS_8 2
#define PIXELS_16 3
#define PIXELS_32 4

// How the four neighbours lie in a buffer.
#define TOGETHER 0
#define SAME 1
#define APART 2

#define JOIN_NOW(a, b) a##b
#define JOIN(a, b) JOIN_NOW(a, b)

// Whatever changes with the size of the picture is here, so that another size compiles nothing.
struct Place {
    ivec4 strides[2];
    ivec4 offset;
};

layout(std140, binding = 0) uniform Numbers {
    ivec4 lengths[2];
    // The head's own.
    ivec4 counts[3];
    vec4 literals[8];
    Place places[SLOTS];
};

layout(binding = 1) writeonly buffer Faults {
    uint overflowed;
    uint not_finite;
};

#define LENGTH(loop) lengths[(loop) / 4][(loop) % 4]
#define STRIDE(slot, loop) places[slot].strides[(loop) / 4][(loop) % 4]
#define COUNT(i) counts[(i) / 4][(i) % 4]

// Of the first neighbour, in each loop.
int index[RANK];
// How many of the four exist.
int neighbours;

int place(int slot) {
    int at = places[slot].offset.x;
    [[unroll]] for (int loop = 0; loop < RANK; ++loop) {
        if ((MOVING_LOOPS[slot] >> loop & 1) != 0) {
            at += index[loop] * STRIDE(slot, loop);
        }
    }
    return at;
}

// Workgroups are numbered over two axes, because one may hold only 65,535.
int workgroup() {
    return int(gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x);
}

int divide_up(int value, int divisor) {
    return int(uint(value + divisor - 1) / uint(divisor));
}

// Takes the last digit, in base `base`, off a number.
int take(inout int number, int base) {
    int rest = int(uint(number) / uint(base));
    int digit = number - rest * base;
    number = rest;
    return digit;
}

// Also true of a NaN. Those that do not exist hold anything.
bool any_beyond(vec4 values, float limit) {
    vec4 real = mix(vec4(0), values, lessThan(ivec4(0, 1, 2, 3), ivec4(neighbours)));
    return !all(lessThanEqual(abs(real), vec4(limit)));
}

const float LARGEST_HALF = 65504.0;
