#pragma once

#include "engine/core/image/point_map.hpp"
#include "engine/filters/glsl.hpp"

namespace lorikeet::filters {

/// A map from the middles of pixels, as `mapped` in shaders/lib/places.glsl takes it.
struct ShaderMap {
    shaders::vec3 to_x;
    shaders::vec3 to_y;

    explicit ShaderMap(const PointMap& map)
        : to_x(float(map.across.x), float(map.down.x), float(map.forwards({0.5, 0.5}).x)),
          to_y(float(map.across.y), float(map.down.y), float(map.forwards({0.5, 0.5}).y)) {}
};

} // namespace lorikeet::filters
