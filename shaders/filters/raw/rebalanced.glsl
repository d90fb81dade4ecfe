#include "lib/shared.glsl"

inline vec3 rebalanced(vec3 c, vec3 gains, float white) {
    return min(c * gains, white);
}
