#include "lib/places.glsl"

// `how` is 0 to add, 1 to subtract and 2 to intersect.
inline vec3 combined_weight(vec3 part, vec4 before, int how) {
    float both = before.r * part.r;
    return vec3(how == 0 ? before.r + (part.r - both) : how == 1 ? before.r - both : both);
}
