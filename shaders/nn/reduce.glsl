// COUNT(0) elements, COUNT(1) apart, each times a factor whose elements are COUNT(2) apart.

vec4 head() {
    vec4 result = vec4(uintBitsToFloat(IDENTITY));
    int source = place(SOURCE);
    int factor = place(SECOND);
    for (int i = 0; i < COUNT(0); ++i) {
        vec4 values = read_1(source + i * COUNT(1), STRIDE(SOURCE, RANK - 1));
#if HAS_FACTOR
        values *= read_2(factor + i * COUNT(2), STRIDE(SECOND, RANK - 1));
#endif
        result = COMBINE(result, values);
    }
    return result;
}

#include "nn/each_element.glsl"
