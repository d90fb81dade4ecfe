#include "lib/shared.glsl"

inline vec3 balanced_colors(vec3 c, vec3 gains, float black) {
    return (c - black) * gains;
}
