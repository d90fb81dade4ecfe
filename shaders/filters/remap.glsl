inline vec4 remap(Pixels source, ivec2 at, Table of_x, Table of_y, int transposed) {
    int u = int(fetch(of_x, at.x));
    int v = int(fetch(of_y, at.y));
    return load(source, ivec2(transposed != 0 ? v : u, transposed != 0 ? u : v));
}
