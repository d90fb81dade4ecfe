#include "lib/tables.glsl"

inline vec3 curves(vec3 c, Table table, int points) {
    return along_curves(table, points, c);
}
