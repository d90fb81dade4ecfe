#include "lib/shared.glsl"

inline vec3 auto_levels(vec3 c, vec3 black, vec3 gain) {
    return saturate((c - black) * gain);
}
