#include "lib/tables.glsl"

// See io::MatrixConversion.
inline vec3 convert_profile(vec3 c, Table decode, vec3 to_red, vec3 to_green, vec3 to_blue, Table encode, int points) {
    vec3 light = along_curves(decode, points, c);
    vec3 converted = vec3(dot(light, to_red), dot(light, to_green), dot(light, to_blue));
    return along_curves(encode, points, sqrt(saturate(converted)));
}
