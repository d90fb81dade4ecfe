// A kernel that draws: the Mandelbrot set, at the size of the photo. Lower `mix` to let the photo show through.
//
//     lorikeet-cli apply in.jpg -o out.png -f kernel:file=mandelbrot.glsl,zoom=7,centre_x=-0.745,centre_y=0.113

//! version 1
//! number zoom min=0 max=14 default=0 Each step doubles the magnification.
//! number centre_x min=-2 max=1 default=-0.6 The real part of the point in the middle.
//! number centre_y min=-1.5 max=1.5 default=0 Its imaginary part.
//! integer iterations min=10 max=5000 default=300 More show finer detail at the edge of the set.
//! number hue min=0 max=360 default=220 unit=° The colour furthest from the set.
//! number bands min=0.1 max=10 default=1 How quickly the colours repeat.

vec3 palette(float turns) {
    return 0.5 + 0.5 * cos(6.2831853 * (turns - vec3(0.0, 1.0, 2.0) / 3.0));
}

vec4 kernel(ivec2 at) {
    // Measuring in fractions of image_size gives the same picture at any size, the preview's included.
    vec2 from_middle = (vec2(at) + 0.5 - 0.5 * vec2(image_size)) / float(min(image_size.x, image_size.y));
    vec2 c = vec2(centre_x, centre_y) + vec2(2.6, -2.6) * from_middle / exp2(zoom);

    vec2 z = vec2(0.0);
    for (int i = 0; i < iterations; ++i) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + c;
        if (dot(z, z) > 256.0) {
            // How far z overshot gives a fraction of a step, which smooths the bands.
            float steps = max(float(i) + 4.0 - log2(log2(dot(z, z))), 0.0);
            return vec4(palette(hue / 360.0 + 0.1 * bands * (sqrt(steps) - 1.0)) * min(0.3 + steps / 20.0, 1.0), 1.0);
        }
    }
    return vec4(0.0, 0.0, 0.0, 1.0);
}
