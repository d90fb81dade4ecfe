#include "lib/triangle_grid.glsl"

// The mean of triangle `at.x` of band `at.y`, from every `stride`th pixel. `tops` has the first row of each band.
inline vec4 triangle_means(Pixels source, ivec2 at, Table tops, Table slants, int side, int width, int stride) {
    int left = clamp((at.x - 1) * side / 128, 0, width - 1);
    int right = min((at.x + 1) * side / 128, width - 1);
    int top = int(fetch(tops, at.y));
    int bottom = int(fetch(tops, at.y + 1));
    vec4 sum = vec4(0.0f);
    float count = 0.0f;
    for (int y = top; y < bottom; y += stride) {
        for (int x = left; x <= right; x += stride) {
            if (triangle_at(x, y, slants, side) == at.x) {
                sum += load(source, ivec2(x, y));
                count += 1.0f;
            }
        }
    }
    return count > 0.0f ? sum / count : load(source, ivec2(left, top));
}
