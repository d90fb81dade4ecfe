inline vec3 sepia(vec3 c) {
    return vec3(dot(c, vec3(0.393f, 0.769f, 0.189f)), dot(c, vec3(0.349f, 0.686f, 0.168f)),
                dot(c, vec3(0.272f, 0.534f, 0.131f)));
}
