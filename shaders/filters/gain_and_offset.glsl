inline vec3 gain_and_offset(vec3 c, float gain, float offset) {
    return c * gain + offset;
}
