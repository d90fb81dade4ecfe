#ifndef TABLES_GLSL
#define TABLES_GLSL
#include "lib/shared.glsl"

// Interpolates in the `points` numbers from `first`, which are spread evenly from 0 to 1.
inline float along_curve(Table table, int first, int points, float x) {
    float position = saturate(x) * float(points - 1);
    int below = clamp(int(position), 0, points - 2);
    return mix(fetch(table, first + below), fetch(table, first + below + 1), position - float(below));
}

// The table holds a red, a green and a blue curve.
inline vec3 along_curves(Table table, int points, vec3 c) {
    return vec3(along_curve(table, 0, points, c.r), along_curve(table, points, points, c.g),
                along_curve(table, 2 * points, points, c.b));
}

inline vec3 fetch_color(Table table, int index) {
    return vec3(fetch(table, index), fetch(table, index + 1), fetch(table, index + 2));
}

// Tetrahedral interpolation in a cube of colours, in which red changes fastest.
inline vec3 within_cube(Table cube, int side, vec3 c) {
    vec3 position = saturate(c) * float(side - 1);
    int r = clamp(int(position.r), 0, side - 2);
    int g = clamp(int(position.g), 0, side - 2);
    int b = clamp(int(position.b), 0, side - 2);
    vec3 part = position - vec3(float(r), float(g), float(b));
    int green_step = 3 * side;
    int blue_step = green_step * side;
    // Walk from the near corner of the cell to the far one, along the axis with the largest part first.
    float most = largest(part);
    float least = smallest(part);
    float middle = part.r + part.g + part.b - most - least;
    int first_step = part.r == most ? 3 : part.g == most ? green_step : blue_step;
    int last_step = part.b == least ? blue_step : part.g == least ? green_step : 3;
    int near = 3 * r + green_step * g + blue_step * b;
    int far = near + 3 + green_step + blue_step;
    return (1.0f - most) * fetch_color(cube, near) + (most - middle) * fetch_color(cube, near + first_step) +
           (middle - least) * fetch_color(cube, far - last_step) + least * fetch_color(cube, far);
}

#endif
