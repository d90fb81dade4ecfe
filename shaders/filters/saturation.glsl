#include "lib/shared.glsl"

inline vec3 saturation(vec3 c, float amount) {
    float grey = luma(c);
    return grey + (c - grey) * amount;
}
