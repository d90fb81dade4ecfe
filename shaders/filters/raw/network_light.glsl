#include "lib/mosaic.glsl"

// Undoes network_root, and puts each sample back as it was measured.
inline vec3 network_light(vec3 root, ivec2 at, vec4 mosaic, Table columns, Table rows, Table colors) {
    vec3 c = mix(max(root, 0.0f), rgb(mosaic), channel_of(fetch(colors, in_pattern(columns, rows, at))));
    return c * c - 0.002f;
}
