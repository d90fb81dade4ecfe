// A kernel that reads its neighbours: it smears the photo along a line.
//
//     lorikeet-cli apply in.jpg -o out.jpg -f kernel:file=motion-blur.glsl,reach=30,angle=20

//! version 1
// With unit=px the value shrinks with the preview, so the preview looks like the export.
//! integer reach min=0 max=200 default=12 unit=px How far to smear, each way.
//! number angle min=-90 max=90 default=0 unit=° Of the line, clockwise from horizontal.
// pixel() reaches this far from `at`. It can be a number or the name of a setting.
//! radius reach

// Between pixels, blend the four around. Colours count by their alpha, or clear pixels would darken the edges.
vec4 weighted_at(ivec2 at, vec2 offset) {
    ivec2 corner = at + ivec2(floor(offset));
    vec2 part = fract(offset);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        ivec2 side = ivec2(i % 2, i / 2);
        vec2 weights = mix(1.0 - part, part, vec2(side));
        vec4 color = pixel(corner + side);
        sum += weights.x * weights.y * color.a * vec4(color.rgb, 1.0);
    }
    return sum;
}

vec4 kernel(ivec2 at) {
    vec2 direction = vec2(cos(radians(angle)), sin(radians(angle)));
    vec4 sum = vec4(0.0);
    for (int i = -reach; i <= reach; ++i) {
        sum += weighted_at(at, float(i) * direction);
    }
    return vec4(sum.rgb / max(sum.a, 1e-4), sum.a / float(2 * reach + 1));
}
