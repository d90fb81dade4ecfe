#include "lib/light.glsl"
#include "lib/shared.glsl"

// To encoded values. With `fits`, a colour that the space cannot hold is made paler until it can, which keeps its hue.
inline vec3 from_camera(vec3 c, vec3 red, vec3 green, vec3 blue, int fits) {
    c = vec3(dot(c, red), dot(c, green), dot(c, blue));
    float grey = max(luma(c), 0.05f * largest(c));
    float lack = fits != 0 && grey > 0.0f ? max(-smallest(c), 0.0f) : 0.0f;
    c = mix(c, vec3(grey), lack / max(grey + lack, 1e-12f));
    return vec3(to_encoded(c.r), to_encoded(c.g), to_encoded(c.b));
}
