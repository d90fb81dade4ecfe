#include "engine/filters/raw/highlights.hpp"

#include "engine/core/threads/parallel.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/raw/rebuilt_highlights.glsl"
}

namespace lorikeet::filters {
using shaders::vec3;
namespace {

/// The sums of shares of red, green and blue, each times a weight, and the weight.
using Grid = cv::Mat_<cv::Vec4f>;

constexpr float clipping_level = 0.93F;

vec3 limits_of(const io::Sensor& sensor) {
    return {float(1 / sensor.neutral_as_shot[0]), float(1 / sensor.neutral_as_shot[1]),
            float(1 / sensor.neutral_as_shot[2])};
}

/// The mean of each colour in a block that has all three, and its highest sample.
std::pair<vec3, float> block_at(const io::Sensor& sensor, const Image& samples, int left, int top, int side) {
    std::array<float, 3> sums{};
    std::array<float, 3> counts{};
    float highest = 0;
    for (int y = top; y < top + side; ++y) {
        for (int x = left; x < left + side; ++x) {
            const int first = side > 1 ? sensor.color_at(x, y) : 0;
            for (int color = first; color <= (side > 1 ? first : 2); ++color) {
                const float level = io::Sensor::level_of(samples.row<std::uint16_t>(y)[4 * x + color]);
                sums[color] += level;
                ++counts[color];
                highest = std::max(highest, level);
            }
        }
    }
    return {{sums[0] / counts[0], sums[1] / counts[1], sums[2] / counts[2]}, highest};
}

/// Cells that have little weight take after coarser ones, and in the end after grey.
Grid filled(const Grid& grid) {
    Grid coarse(1, 1, cv::Vec4f(1.0F / 3, 1.0F / 3, 1.0F / 3, 1));
    if (grid.total() > 1) {
        cv::pyrDown(grid, coarse, {}, cv::BORDER_REPLICATE);
        coarse = filled(coarse);
    }
    cv::resize(coarse, coarse, grid.size(), 0, 0, cv::INTER_LINEAR);
    Grid result = grid + coarse * (grid.total() > 1 ? 2e-3 : 1e-6);
    for (cv::Vec4f& cell : result) {
        cell /= cell[3];
    }
    return result;
}

} // namespace

std::vector<float> survey_highlights(const io::Sensor& sensor, const Image& samples) {
    constexpr double most_cells = 20'000;
    constexpr int blocks_a_side = 4;
    const int side = std::min(sensor.period(), 3);
    const Size size =
        samples.size().scaled(std::min(0.25 / side, std::sqrt(most_cells / double(samples.size().area()))));
    Grid grid(size.height, size.width, cv::Vec4f());
    const auto place = [&](int block, int cells, int length) {
        return std::max(std::min(int(std::int64_t{block} * length / (blocks_a_side * cells)), length - side), 0);
    };
    parallel_for(std::min(samples.width(), samples.height()) >= side ? size.height : 0, [&](int row) {
        for (int i = 0; i < size.width * blocks_a_side * blocks_a_side; ++i) {
            const int across = i % (size.width * blocks_a_side);
            const int down = row * blocks_a_side + i / (size.width * blocks_a_side);
            const auto [levels, highest] = block_at(sensor, samples, place(across, size.width, samples.width()),
                                                    place(down, size.height, samples.height()), side);
            // What is nearly as bright is the likeliest to be of the same surface.
            const float weight =
                highest < clipping_level ? std::pow(std::max(shaders::largest(levels), 0.0F), 8.0F) : 0;
            const vec3 color = shaders::max(levels * limits_of(sensor), 1e-3F);
            const vec3 shares = color * (weight / dot(color, vec3(1)));
            grid(row, across / blocks_a_side) +=
                cv::Vec4f(shares.r, shares.g, shares.b, weight) / (blocks_a_side * blocks_a_side);
        }
    });
    std::vector<float> survey;
    for (const cv::Vec4f& cell : filled(grid)) {
        survey.insert(survey.end(), {cell[0], cell[1], cell[2]});
    }
    survey.insert(survey.end(), {float(size.width), float(size.height)});
    return survey;
}

PixelOp rebuilt_highlights(const io::Sensor& sensor, const TableData& survey, Size size) {
    const shaders::vec2 cells(survey->end()[-2], survey->end()[-1]);
    PixelOp op = per_pixel<shaders::rebuilt_highlights>("raw/rebuilt_highlights", Position{},
                                                        cells / shaders::vec2(float(size.width), float(size.height)),
                                                        survey, int(cells.x), int(cells.y), limits_of(sensor));
    // Most runs have no highlight, and it leaves them as they are.
    op.cpu = [rebuild = op.cpu, limits = limits_of(sensor) * 0.7F](const PixelRun& run) {
        int bright = 0;
        for (int i = 0; i < run.count; ++i) {
            bright |=
                int(run.color[0][i] > limits.r) | int(run.color[1][i] > limits.g) | int(run.color[2][i] > limits.b);
        }
        if (bright != 0) {
            rebuild(run);
        }
    };
    return op;
}

} // namespace lorikeet::filters
