// Kernel format 1, with every kind of declaration. Users have files like this: never edit it.
//! version 1
//! integer shift min=0 max=8 default=1 unit=px How far to the right to read.
//! number gain min=0 max=2 default=1
//! boolean show_size default=false Paint the size instead.
//! radius shift

vec4 kernel(ivec2 at) {
    return show_size ? vec4(gain * vec2(image_size) / 255.0, preview_scale, 1.0) : pixel(at + ivec2(shift, 0));
}
