#include "engine/filters/color/tone_grid.hpp"

#include "engine/filters/glsl.hpp"

#include <array>
#include <cmath>

namespace lorikeet::shaders {
#include "lib/shared.glsl"
}

namespace lorikeet::filters::tone_grid {
namespace {

using shaders::vec3;
using shaders::vec4;

/// For each node: the sums of luma, of the darkest channel, and of the weights.
using Sums = std::vector<vec3>;

/// The sum of the colours, and their weight, by the level of the darkest channel.
using Haziness = std::vector<vec4>;

template <class Sample>
void add_pixels(const Image& sample, Sums& sums, Haziness& haziness) {
    const int step = sample.size().area() > 400'000 ? 2 : 1;
    // Sums that move smoothly with the pixels give both back ends the same grid, however they round.
    const auto share_out = [](auto& bins, std::size_t first, int count, float unit, const auto& value) {
        const float place = unit * float(count - 1);
        const int below = std::min(int(place), count - 2);
        bins[first + below] += value * (1 - (place - float(below)));
        bins[first + below + 1] += value * (place - float(below));
    };
    const auto node_of = [](int at, int length) { return round_to_int((at + 0.5) * (side - 1) / length); };
    std::vector<int> columns(sample.width());
    for (int x = 0; x < sample.width(); ++x) {
        columns[x] = node_of(x, sample.width());
    }
    for (int y = 0; y < sample.height(); y += step) {
        const int row = node_of(y, sample.height());
        for (int x = 0; x < sample.width(); x += step) {
            const Sample* const pixel = sample.row<Sample>(y) + 4 * x;
            const vec3 color = shaders::saturate(vec3(to_unit(pixel[0]), to_unit(pixel[1]), to_unit(pixel[2])));
            const float alpha = to_unit(pixel[3]);
            const float luma = shaders::saturate(shaders::luma(color));
            share_out(sums, std::size_t(row * side + columns[x]) * levels, levels, luma,
                      vec3(luma, shaders::smallest(color), 1) * alpha);
            share_out(haziness, 0, int(haziness.size()), shaders::smallest(color), vec4(color, 1) * alpha);
        }
    }
}

struct Axis {
    int length;
    int stride;
};

void blur_along(Axis axis, Sums& sums, double sigma) {
    const auto [length, stride] = axis;
    const int reach = int(std::ceil(2.5 * sigma));
    std::vector<float> weights;
    for (int offset = -reach; offset <= reach; ++offset) {
        weights.push_back(float(std::exp(-0.5 * offset * offset / (sigma * sigma))));
    }
    const Sums given = sums;
    for (int node = 0; node < std::ssize(sums); ++node) {
        const int at = node / stride % length;
        sums[node] = vec3(0);
        for (int offset = std::max(-reach, -at); offset <= std::min(reach, length - 1 - at); ++offset) {
            sums[node] += given[node + offset * stride] * weights[offset + reach];
        }
    }
}

/// That of the hundredth of the picture whose darkest channel is brightest, made paler and never dark.
vec3 haze_of(Haziness haziness) {
    std::ranges::reverse(haziness);
    float wanted = 0;
    for (const vec4& bin : haziness) {
        wanted += bin.a / 100;
    }
    vec4 sum(1e-6F);
    for (const vec4& bin : haziness) {
        sum += bin * shaders::saturate((wanted - sum.a) / (bin.a + 1e-6F));
    }
    const vec3 mean = shaders::rgb(sum) / sum.a;
    return shaders::max(shaders::mix(mean, vec3(shaders::luma(mean)), 0.5F), 0.7F);
}

} // namespace

std::vector<float> measure(const Image& sample) {
    Sums sums(std::size_t{side} * side * levels, vec3(0));
    Haziness haziness(64, vec4(0));
    with_sample_type(sample.depth(), [&]<class Sample>(Sample) { add_pixels<Sample>(sample, sums, haziness); });
    // Cells have the picture's shape, and the blur is to be round.
    const double shape = std::clamp(std::sqrt(double(sample.width()) / sample.height()), 0.5, 2.0);
    blur_along({levels, 1}, sums, 1.3);
    blur_along({side, levels}, sums, 1.2 / shape);
    blur_along({side, side * levels}, sums, 1.2 * shape);

    std::vector<float> grid;
    for (std::size_t column = 0; column < sums.size(); column += levels) {
        const auto nodes = std::span(sums).subspan(column, levels);
        // A luma that is rare here is its own surroundings, so a small thing is not taken for a detail of its ground.
        float prior = 1e-9F;
        for (const vec3& node : nodes) {
            prior += 0.004F * node.b;
        }
        for (int level = 0; level < levels; ++level) {
            const float own = float(level) / (levels - 1);
            const vec3 node = nodes[level] + vec3(own, 0.7F * own, 1) * prior;
            grid.insert(grid.end(), {node.r / node.b, node.g / node.b});
        }
    }
    const vec3 haze = haze_of(haziness);
    grid.insert(grid.end(), {haze.r, haze.g, haze.b});
    return grid;
}

} // namespace lorikeet::filters::tone_grid
