// Arguments: the radius, the falloff with distance, and the falloff with colour.
// A thread makes two pixels, one above the other, which share nearly all that they load.
#include "filters/bilateral.glsl"

void main() {
    ivec2 at = first_pixel();
    if (is_outside(at)) {
        return;
    }
    int radius = int_value(0);
    vec4 centres[2] = {load(at), load(at + ivec2(0, 1))};
    vec4 sums[2] = {vec4(0.0), vec4(0.0)};
    float totals[2] = {0.0, 0.0};
    float limit = float(radius * radius);
    for (int dy = -radius; dy <= radius + 1; ++dy) {
        vec2 rise = vec2(dy, dy - 1) * vec2(dy, dy - 1);
        int reach = int(sqrt(limit - min(rise.x, rise.y) + 0.5));
        float run = float(-reach);
        for (int dx = -reach; dx <= reach; ++dx, run += 1.0) {
            vec4 other = load(at + ivec2(dx, dy));
            UNROLL
            for (int i = 0; i < 2; ++i) {
                float square = run * run + rise[i];
                float weight = bilateral_weight(centres[i], other, float_value(2), square * float_value(1));
                weight = square <= limit ? weight : 0.0;
                sums[i] += weight * other;
                totals[i] += weight;
            }
        }
    }
    store(at, sums[0] / totals[0]);
    store(at + ivec2(0, 1), sums[1] / totals[1]);
}
