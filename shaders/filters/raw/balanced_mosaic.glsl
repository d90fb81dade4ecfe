#include "lib/mosaic.glsl"

// From stored samples to light, with grey equal in all colours. A sample far above all twelve around it is a hot pixel.
inline vec4 balanced_mosaic(Pixels source, ivec2 at, Table columns, Table rows, Table gains, float black, float hot_factor) {
    ivec2 p = in_photo(columns, rows, at);
    float own = load(source, p).g - black;
    vec4 beside = vec4(near(source, p, -1, 0).g, near(source, p, 1, 0).g, near(source, p, 0, -1).g, near(source, p, 0, 1).g);
    vec4 corners = vec4(near(source, p, -1, -1).g, near(source, p, 1, -1).g, near(source, p, -1, 1).g, near(source, p, 1, 1).g);
    vec4 beyond = vec4(near(source, p, -2, 0).g, near(source, p, 2, 0).g, near(source, p, 0, -2).g, near(source, p, 0, 2).g);
    vec4 most = max(max(beside, corners), beyond);
    bool is_hot = own > hot_factor * max(max(largest(rgb(most)), most.a) - black, 0.01f);
    float light = is_hot ? dot(beyond, vec4(0.25f)) - black : own;
    return vec4(vec3(light * fetch(gains, in_pattern(columns, rows, at))), 1.0f);
}
