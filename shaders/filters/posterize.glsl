#include "lib/shared.glsl"

inline vec3 posterize(vec3 c, float steps) {
    return floor(saturate(c) * steps + 0.50001f) * (1.0f / steps);
}
