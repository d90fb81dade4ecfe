#include "engine/filters/color/white_point.hpp"

#include "engine/filters/glsl.hpp"

#include <algorithm>
#include <cmath>

namespace lorikeet::filters {
namespace {

/// The colour of a black body in linear sRGB, from the cubic fit of the Planckian locus by Kim and others (2002).
shaders::vec3 black_body(double kelvin) {
    const double t = 1000 / kelvin;
    const bool warm = kelvin < 4000;
    const double x = warm ? ((-0.2661239 * t - 0.2343589) * t + 0.8776956) * t + 0.179910
                          : ((-3.0258469 * t + 2.1070379) * t + 0.2226347) * t + 0.240390;
    const double y = warm ? ((-0.9549476 * x - 1.37418593) * x + 2.09137015) * x - 0.16748867
                          : ((3.0817580 * x - 5.87338670) * x + 3.75112997) * x - 0.37001483;
    const shaders::vec3 xyz(float(x / y), 1, float((1 - x - y) / y));
    return {dot(xyz, {3.2406F, -1.5372F, -0.4986F}), dot(xyz, {-0.9689F, 1.8758F, 0.0415F}),
            dot(xyz, {0.0557F, -0.2040F, 1.0570F})};
}

} // namespace

WhitePoint WhitePoint::of(const std::array<float, 3>& light) {
    // Red against blue rises with the temperature, and the tint changes neither.
    double low = warmest;
    double high = coolest;
    while (high - low > 1) {
        const double middle = (low + high) / 2;
        const std::array<float, 3> gain = WhitePoint{middle}.correction();
        (gain[0] * light[0] < gain[2] * light[2] ? low : high) = middle;
    }
    const std::array<float, 3> gain = WhitePoint{low}.correction();
    const double green = gain[1] * light[1] / std::sqrt(gain[0] * light[0] * gain[2] * light[2]);
    return {low, std::clamp(std::log2(green), -1.0, 1.0)};
}

std::array<double, 3> WhitePoint::color() const {
    const shaders::vec3 light = black_body(temperature) / black_body(6500);
    return {light.r, light.g, light.b};
}

std::array<float, 3> WhitePoint::correction() const {
    shaders::vec3 gain = black_body(6500) / black_body(temperature);
    gain.g *= float(std::exp2(-tint));
    gain = gain / dot(gain, {0.2126F, 0.7152F, 0.0722F});
    return {gain.r, gain.g, gain.b};
}

} // namespace lorikeet::filters
