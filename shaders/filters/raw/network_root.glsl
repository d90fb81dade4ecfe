#include "lib/shared.glsl"

// As assets/models/training/mosaics.py has it.
inline vec3 network_root(vec3 light) {
    return sqrt(max(light + 0.002f, 0.0f));
}
