#include "lib/places.glsl"

// A patch is: the step to its source in pixels, its inner and outer radius, how many points its path and its rim have,
// the path's x and y, and then for each point of the rim x, y and what the source lacks there in red, green and blue.

inline vec2 point_in(Table patches, int index) {
    return vec2(fetch(patches, index), fetch(patches, index + 1));
}

inline float patch_cover(Table patches, int start, vec2 p) {
    int points = int(fetch(patches, start + 4));
    float least = 1e9f;
    for (int i = 0; i < points; ++i) {
        vec2 from = point_in(patches, start + 6 + 2 * i);
        vec2 segment = point_in(patches, start + 6 + 2 * min(i + 1, points - 1)) - from;
        vec2 apart = p - from - segment * nearest_along(p - from, segment);
        least = min(least, dot(apart, apart));
    }
    return fading(fetch(patches, start + 2), fetch(patches, start + 3), sqrt(least));
}

// Spreads the rim's differences inwards. Inverse squares are the Poisson kernel of a disc, so for a spot this solves
// Laplace's equation, as Poisson image editing does.
inline vec3 membrane(Table patches, int start, vec2 p) {
    int first = start + 6 + 2 * int(fetch(patches, start + 4));
    int end = first + 5 * int(fetch(patches, start + 5));
    float per_radius = 1.0f / fetch(patches, start + 3);
    vec4 sum = vec4(0.0f, 0.0f, 0.0f, 1e-12f);
    for (int i = first; i < end; i += 5) {
        vec2 apart = (point_in(patches, i) - p) * per_radius;
        sum += vec4(fetch(patches, i + 2), fetch(patches, i + 3), fetch(patches, i + 4), 1.0f) / (dot(apart, apart) + 1e-4f);
    }
    return rgb(sum) / sum.a;
}

// `cells` says, for each square of `cell_side` pixels, where in itself the list of that square's patches starts.
inline vec4 heal(Pixels source, ivec2 at, vec3 to_x, vec3 to_y, Table patches, Table cells, int cell_side, int columns) {
    vec4 c = load(source, at);
    vec2 p = mapped(at, to_x, to_y);
    int cell = at.y / cell_side * columns + at.x / cell_side;
    for (int i = int(fetch(cells, cell)); i < int(fetch(cells, cell + 1)); ++i) {
        int start = int(fetch(cells, i));
        float cover = patch_cover(patches, start, p);
        if (cover > 0.0f) {
            vec4 borrowed = load(source, at + ivec2(int(fetch(patches, start)), int(fetch(patches, start + 1))));
            c = vec4(mix(rgb(c), rgb(borrowed) + membrane(patches, start, p), cover * borrowed.a), c.a);
        }
    }
    return c;
}
