#include "lib/places.glsl"

// The map makes the ellipse a circle of radius 1.
inline vec3 radial_weight(vec3 /*color*/, ivec2 at, vec3 to_x, vec3 to_y, float inner) {
    vec2 p = mapped(at, to_x, to_y);
    return vec3(fading(inner, 1.0f, sqrt(dot(p, p))));
}
