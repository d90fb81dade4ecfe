// The simplest kind of kernel: one pixel in, one pixel out. It gives what the built-in `hue` gives.
//
//     lorikeet-cli apply in.jpg -o out.jpg -f kernel:file=hue.glsl,degrees=120

// Lines that start with //! declare things. A setting becomes a variable here, a key after -f, and a slider.
//! version 1
//! number degrees min=-360 max=360 default=36 unit=° How far to turn the colour wheel.

// Called for each pixel. Red, green, blue and alpha run from 0 to 1.
vec4 kernel(ivec2 at) {
    vec4 color = pixel(at);
    float low = min(color.r, min(color.g, color.b));
    float high = max(color.r, max(color.g, color.b));
    if (high == low) {
        return color; // Grey has no hue.
    }

    // The hue in sixths of a turn: red is 0, green 2, blue 4.
    vec3 c = (color.rgb - low) / (high - low);
    float hue = color.r == high ? c.g - c.b : color.g == high ? 2.0 + c.b - c.r : 4.0 + c.r - c.g;
    hue += degrees / 60.0;

    // A channel is full within one sixth of its own primary, and empty beyond two.
    vec3 from_primary = abs(mod(hue - vec3(0.0, 2.0, 4.0) + 3.0, 6.0) - 3.0);
    return vec4(mix(vec3(low), vec3(high), clamp(2.0 - from_primary, 0.0, 1.0)), color.a);
}
