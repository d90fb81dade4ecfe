// COUNT(0) taps on one axis times COUNT(1) on another. Where neighbours have other taps, LANES is 1.

struct Tap {
    int offset;
    float weight;
};

layout(binding = SECOND + 2) readonly restrict buffer FirstTaps { Tap first_taps[]; };
layout(binding = THIRD + 2) readonly restrict buffer SecondTaps { Tap second_taps[]; };

vec4 head() {
    vec4 result = vec4(uintBitsToFloat(IDENTITY));
    int source = place(SOURCE);
    for (int i = 0; i < COUNT(0); ++i) {
        Tap first = first_taps[place(SECOND) + i];
        for (int j = 0; j < COUNT(1); ++j) {
            Tap second = second_taps[place(THIRD) + j];
            float weight = first.weight * second.weight;
            if (weight != 0.0) {
                result = COMBINE(result, weight * read_1(source + first.offset + second.offset, STRIDE(SOURCE, RANK - 1)));
            }
        }
    }
    return result;
}

#include "nn/each_element.glsl"
