#include "lib/shared.glsl"

inline vec4 shadows_highlights(vec4 blurred, vec4 original, float shadows, float highlights) {
    float bright = saturate(luma(rgb(blurred)));
    float dark = 1.0f - bright;
    float gain = exp2(2.0f * (shadows * dark * dark + highlights * bright * bright));
    // The gain is whole near black and gone at white, and the same for all channels, so hues stay.
    return vec4(rgb(original) * (gain / (1.0f + (gain - 1.0f) * saturate(largest(rgb(original))))), original.a);
}
