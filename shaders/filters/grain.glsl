// Nearly normal, with a deviation of 1: the sum of the four bytes of a hash.
inline float noise_at(int x, int y, int seed) {
    uint hash = uint(x) * 0x9E3779B1u ^ uint(y) * 0x85EBCA77u ^ uint(seed);
    hash = (hash ^ (hash >> 16)) * 0x7FEB352Du;
    hash = (hash ^ (hash >> 15)) * 0x846CA68Bu;
    hash = hash ^ (hash >> 16);
    uint pairs = (hash & 0x00FF00FFu) + ((hash >> 8) & 0x00FF00FFu);
    return (float(int((pairs & 0xFFFFu) + (pairs >> 16))) - 510.0f) * (1.0f / 147.8f);
}

inline vec3 grain(vec3 c, ivec2 at, float grains_per_pixel, int seed, float amount) {
    vec2 position = vec2(at) * grains_per_pixel;
    int x = int(position.x);
    int y = int(position.y);
    vec2 far = position - vec2(ivec2(x, y));
    vec2 near = 1.0f - far;
    float noise = near.y * (near.x * noise_at(x, y, seed) + far.x * noise_at(x + 1, y, seed)) +
                  far.y * (near.x * noise_at(x, y + 1, seed) + far.x * noise_at(x + 1, y + 1, seed));
    // Interpolation evens noise out between the grains, which would show as a grid.
    vec2 variance = near * near + far * far;
    return c + amount * noise / sqrt(variance.x * variance.y);
}
