// Declares the buffer of SLOT, and read_SLOT(at, step): four elements from `at` on, `step` apart.
// Included once for each slot that is read, with STORAGE and ACCESS defined too.

#define DATA JOIN(data_, SLOT)

layout(binding = SLOT + 2) readonly UNSHARED buffer JOIN(Buffer_, SLOT) {
#if STORAGE == PIXELS_8 || STORAGE == PIXELS_16
    uint DATA[];
#elif STORAGE == F16 && ACCESS == TOGETHER
    f16vec4 DATA[];
#elif STORAGE == F16
    float16_t DATA[];
#elif ACCESS == TOGETHER
    vec4 DATA[];
#else
    float DATA[];
#endif
};

float JOIN(read_one_, SLOT)(int at) {
#if STORAGE == PIXELS_8
    return float(DATA[at >> 2] >> 8 * (at & 3) & 255u) * (1.0 / 255.0);
#elif STORAGE == PIXELS_16
    return unpackUnorm2x16(DATA[at >> 1])[at & 1];
#elif ACCESS == TOGETHER
    return vec4(DATA[at >> 2])[at & 3];
#else
    return float(DATA[at]);
#endif
}

vec4 JOIN(read_, SLOT)(int at, int step) {
#if ACCESS == SAME
    return vec4(JOIN(read_one_, SLOT)(at));
#elif ACCESS == TOGETHER && STORAGE != PIXELS_8 && STORAGE != PIXELS_16
    return vec4(DATA[at >> 2]);
#else
    vec4 values;
    [[unroll]] for (int i = 0; i < 4; ++i) {
        values[i] = JOIN(read_one_, SLOT)(at + min(i, neighbours - 1) * step);
    }
    return values;
#endif
}

vec4 JOIN(read_, SLOT)() {
    return JOIN(read_, SLOT)(place(SLOT), STRIDE(SLOT, RANK - 1));
}

#undef DATA
#undef SLOT
#undef STORAGE
#undef ACCESS
