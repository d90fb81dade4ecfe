// Functions marked `inline` are compiled twice: as GLSL for the GPU and as C++ for the CPU. They may use what
// engine/filters/glsl.hpp offers: no swizzles, no `out` parameters, and a suffix on every float literal.
// On the CPU a loop over them is vectorised, so prefer `a ? b : c` to a branch around much work.
#ifndef SHARED_GLSL
#define SHARED_GLSL

inline float smallest(vec3 c) {
    return min(min(c.r, c.g), c.b);
}

inline float largest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}

inline vec3 saturate(vec3 c) {
    return clamp(c, 0.0f, 1.0f);
}

inline float saturate(float value) {
    return clamp(value, 0.0f, 1.0f);
}

inline vec3 rgb(vec4 c) {
    return vec3(c.r, c.g, c.b);
}

// Rec. 709 weights, on encoded values.
inline float luma(vec3 c) {
    return dot(c, vec3(0.2126f, 0.7152f, 0.0722f));
}

inline vec4 premultiply(vec4 c) {
    return vec4(rgb(c) * c.a, c.a);
}

// The floor is under half a level of 16 bits, so it only touches pixels that end up fully transparent.
inline vec4 unpremultiply(vec4 c) {
    return vec4(rgb(c) * (1.0f / max(c.a, 7e-6f)), saturate(c.a));
}

#endif
