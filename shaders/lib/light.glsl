// Between encoded values and linear light, by the sRGB curve. Its straight part continues below zero.
#ifndef LIGHT_GLSL
#define LIGHT_GLSL

inline float to_linear(float encoded) {
    float curved = pow(max(encoded, 0.04f) * (1.0f / 1.055f) + 0.055f / 1.055f, 2.4f);
    return encoded <= 0.04045f ? encoded * (1.0f / 12.92f) : curved;
}

inline float to_encoded(float light) {
    float curved = 1.055f * pow(max(light, 0.003f), 1.0f / 2.4f) - 0.055f;
    return light <= 0.0031308f ? light * 12.92f : curved;
}

#endif
