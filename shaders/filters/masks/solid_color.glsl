#include "lib/places.glsl"

inline vec4 solid_color(vec4 /*c*/, vec3 color) {
    return vec4(color, 1.0f);
}
