// What a user's kernel is given (see docs/kernels.md), and how it is called.
// Arguments: the radius, the image's width and height, the preview's scale, then the kernel's own settings.

ivec2 image_size;
float preview_scale;

// Holding reads within the declared radius makes the result the same however the image is tiled.
vec4 pixel(ivec2 at) {
    ivec2 centre = first_pixel();
    return load(clamp(at, centre - int_value(0), centre + int_value(0)));
}

void read_settings();
vec4 kernel(ivec2 at);

void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    image_size = ivec2(int_value(1), int_value(2));
    preview_scale = float_value(3);
    read_settings();
    vec4 c = kernel(at);
    // Later steps count on finite values. A driver may compile isnan() away, but not a test of the bits.
    c = clamp(mix(c, vec4(0.0), greaterThan(floatBitsToUint(c) & 0x7FFFFFFFu, uvec4(0x7F800000u))), -65504.0, 65504.0);
    store(at, vec4(c.rgb, clamp(c.a, 0.0, 1.0)));
}

#undef Table
#undef Pixels
#undef UNROLL
#undef JOIN
#undef PACK
