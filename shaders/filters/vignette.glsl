// `to_unit` scales pixels so that the corners are 1 from the centre.
inline vec3 vignette(vec3 c, ivec2 at, vec2 centre, vec2 to_unit, float inner, float outer, float amount) {
    vec2 offset = (vec2(at) - centre) * to_unit;
    float weight = smoothstep(inner, outer, sqrt(dot(offset, offset)));
    return c * (1.0f - abs(amount) * weight) + max(-amount, 0.0f) * weight;
}
