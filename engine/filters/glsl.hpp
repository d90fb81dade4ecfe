#pragma once

// The part of GLSL that shared shader functions may use, as C++. Nothing here calls the C library, whose functions
// would stop a loop from vectorising.

#include <bit>
#include <cstdint>
#include <type_traits>

#define UNROLL _Pragma("GCC unroll 32")

// NOLINTBEGIN(readability-identifier-naming, bugprone-macro-parentheses): the names are GLSL's
namespace lorikeet::shaders {

using uint = std::uint32_t;

struct ivec2 {
    int x, y;
    constexpr ivec2(int x_, int y_) : x(x_), y(y_) {}
    friend constexpr ivec2 operator+(ivec2 a, ivec2 b) { return {a.x + b.x, a.y + b.y}; }
};

struct vec2 {
    float x, y;
    constexpr vec2(float x_, float y_) : x(x_), y(y_) {}
    constexpr explicit vec2(float all) : x(all), y(all) {}
    constexpr explicit vec2(ivec2 whole) : x(float(whole.x)), y(float(whole.y)) {}
};

struct vec3 {
    float r, g, b;
    constexpr vec3(float r_, float g_, float b_) : r(r_), g(g_), b(b_) {}
    constexpr explicit vec3(float all) : r(all), g(all), b(all) {}
};

struct vec4 {
    float r, g, b, a;
    constexpr vec4(float r_, float g_, float b_, float a_) : r(r_), g(g_), b(b_), a(a_) {}
    constexpr vec4(vec3 color, float a_) : r(color.r), g(color.g), b(color.b), a(a_) {}
    constexpr explicit vec4(float all) : r(all), g(all), b(all), a(all) {}
};

constexpr float min(float a, float b) {
    return a < b ? a : b;
}
constexpr float max(float a, float b) {
    return a > b ? a : b;
}
constexpr int min(int a, int b) {
    return a < b ? a : b;
}
constexpr int max(int a, int b) {
    return a > b ? a : b;
}
inline float abs(float x) {
    return __builtin_fabsf(x);
}
inline float sqrt(float x) {
    return __builtin_sqrtf(x);
}
inline float floor(float x) {
    return __builtin_floorf(x);
}

/// Good to about 1e-7. Results too small or too large for a float are clamped.
inline float exp2(float x) {
    const float bounded = min(max(x, -126.0F), 127.0F);
    const float whole = floor(bounded + 0.5F);
    // The Taylor series of e^t, for |t| up to ln(2) / 2.
    const float t = (bounded - whole) * 0.69314718F;
    const float series =
        1.0F + t * (1.0F + t * (0.5F + t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720))))));
    return series * std::bit_cast<float>((int(whole) + 127) << 23);
}

/// For x > 0, and as good as exp2().
inline float log2(float x) {
    // Split off the power of two that leaves m between sqrt(1/2) and sqrt(2); then ln(m) = 2 atanh((m-1)/(m+1)).
    const int bits = std::bit_cast<int>(x);
    const int exponent = (bits - std::bit_cast<int>(0.70710678F)) >> 23;
    const auto m = std::bit_cast<float>(bits - exponent * (1 << 23));
    const float s = (m - 1.0F) / (m + 1.0F);
    const float square = s * s;
    return float(exponent) + 2.88539008F * s * (1.0F + square * (1.0F / 3 + square * (1.0F / 5 + square * (1.0F / 7))));
}

inline float pow(float base, float exponent) {
    return exp2(exponent * log2(base));
}

#define LORIKEET_ON_VECTORS(name, expression)                                                                          \
    inline vec2 name(vec2 p, vec2 q) {                                                                                 \
        return {expression(p.x, q.x), expression(p.y, q.y)};                                                           \
    }                                                                                                                  \
    inline vec3 name(vec3 p, vec3 q) {                                                                                 \
        return {expression(p.r, q.r), expression(p.g, q.g), expression(p.b, q.b)};                                     \
    }                                                                                                                  \
    inline vec4 name(vec4 p, vec4 q) {                                                                                 \
        return {expression(p.r, q.r), expression(p.g, q.g), expression(p.b, q.b), expression(p.a, q.a)};               \
    }                                                                                                                  \
    template <Vector V>                                                                                                \
    V name(V p, float q) {                                                                                             \
        return name(p, V(q));                                                                                          \
    }                                                                                                                  \
    template <Vector V>                                                                                                \
    V name(float p, V q) {                                                                                             \
        return name(V(p), q);                                                                                          \
    }

template <class T>
concept Vector = std::is_same_v<T, vec2> || std::is_same_v<T, vec3> || std::is_same_v<T, vec4>;

LORIKEET_ON_VECTORS(operator+, [](float a, float b) { return a + b; })
LORIKEET_ON_VECTORS(operator-, [](float a, float b) { return a - b; })
LORIKEET_ON_VECTORS(operator*, [](float a, float b) { return a * b; })
LORIKEET_ON_VECTORS(operator/, [](float a, float b) { return a / b; })
LORIKEET_ON_VECTORS(min, min)
LORIKEET_ON_VECTORS(max, max)
#undef LORIKEET_ON_VECTORS

template <Vector V>
void operator+=(V& sum, V term) {
    sum = sum + term;
}

inline vec3 floor(vec3 v) {
    return {floor(v.r), floor(v.g), floor(v.b)};
}
inline vec3 sqrt(vec3 v) {
    return {sqrt(v.r), sqrt(v.g), sqrt(v.b)};
}

template <class T, class Bound>
T clamp(T value, Bound low, Bound high) {
    return min(max(value, low), high);
}

template <class T, class Amount>
T mix(T from, T to, Amount amount) {
    return from + (to - from) * amount;
}

inline float smoothstep(float from, float to, float x) {
    const float t = clamp((x - from) / (to - from), 0.0F, 1.0F);
    return t * t * (3.0F - 2.0F * t);
}

inline float dot(vec2 p, vec2 q) {
    return p.x * q.x + p.y * q.y;
}
inline float dot(vec3 p, vec3 q) {
    return p.r * q.r + p.g * q.g + p.b * q.b;
}
inline float dot(vec4 p, vec4 q) {
    return p.r * q.r + p.g * q.g + p.b * q.b + p.a * q.a;
}

/// Numbers that a filter computed beforehand.
using Table = const float*;

inline float fetch(Table table, int index) {
    return table[index];
}

/// The input of a neighbourhood function. Reads must stay inside the region that its operation declared.
struct Pixels {
    const float* red;
    const float* green;
    const float* blue;
    const float* alpha;
    int left, top, stride;
};

inline vec4 load(Pixels source, ivec2 at) {
    const int i = (at.y - source.top) * source.stride + (at.x - source.left);
    return {source.red[i], source.green[i], source.blue[i], source.alpha[i]};
}

} // namespace lorikeet::shaders
// NOLINTEND(readability-identifier-naming, bugprone-macro-parentheses)
