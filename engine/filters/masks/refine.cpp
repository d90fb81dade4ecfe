#include "engine/filters/masks/refine.hpp"

#include "engine/core/threads/parallel.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/masks/refined_weight.glsl"
#include "filters/masks/weight_as_alpha.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {
namespace {

/// The means of red, green, blue and the weight, then of their products in the order of `pairs`.
using Moments = cv::Vec<float, 13>;
constexpr std::array<std::pair<int, int>, 9> pairs{
    {{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}, {0, 3}, {1, 3}, {2, 3}}};

template <class Sample>
void add_row_of_cells(const Image& sample, int row, cv::Mat_<Moments>& cells) {
    std::vector<int> counts(cells.cols);
    for (auto y = int(std::int64_t{row} * sample.height() / cells.rows);
         y < std::int64_t{row + 1} * sample.height() / cells.rows; ++y) {
        for (int x = 0; x < sample.width(); ++x) {
            const auto column = int(std::int64_t{x} * cells.cols / sample.width());
            Moments& sums = cells(row, column);
            std::array<float, 4> pixel{};
            for (int c = 0; c < 4; ++c) {
                sums[c] += pixel[c] = shaders::saturate(to_unit(sample.row<Sample>(y)[4 * x + c]));
            }
            for (int i = 0; i < std::ssize(pairs); ++i) {
                sums[4 + i] += pixel[pairs[i].first] * pixel[pairs[i].second];
            }
            ++counts[column];
        }
    }
    for (int column = 0; column < cells.cols; ++column) {
        cells(row, column) *= 1.0F / float(counts[column]);
    }
}

/// The least-squares slopes of the weight over red, green and blue, and its offset.
cv::Vec4f linear_fit(const Moments& means) {
    // Differences below about 6 levels are grain, not edges.
    constexpr double flat = 5e-4;
    cv::Matx44d covariance = cv::Matx44d::eye() * flat;
    for (int i = 0; i < std::ssize(pairs); ++i) {
        const auto [a, b] = pairs[i];
        covariance(b, a) = covariance(a, b) += means[4 + i] - double(means[a]) * means[b];
    }
    const cv::Matx31d slopes = covariance.get_minor<3, 3>(0, 0).inv() * covariance.get_minor<3, 1>(0, 3);
    const double offset = means[3] - slopes.dot({means[0], means[1], means[2]});
    return {float(slopes(0)), float(slopes(1)), float(slopes(2)), float(offset)};
}

} // namespace

PixelOp weights_as_alpha() {
    PixelOp op = per_pixel<shaders::weight_as_alpha>("masks/weight_as_alpha", StepInput{});
    op.adds_transparency = true;
    return op;
}

std::vector<float> fit_edges(const Image& sample, double reach) {
    // A few cells to the reach are enough, and a grid of more than this would be slow to send for each frame.
    constexpr double most_cells = 120'000;
    const double cell = std::max({1.0, reach / 4, std::sqrt(double(sample.size().area()) / most_cells)});
    const Size size = sample.size().scaled(1 / cell);
    cv::Mat_<Moments> cells(size.height, size.width, Moments());
    with_sample_type(sample.depth(), [&]<class Sample>(Sample) {
        parallel_for(size.height, [&](int row) { add_row_of_cells<Sample>(sample, row, cells); });
    });
    const int window = 2 * std::max(round_to_int(reach / cell), 1) + 1;
    cv::blur(cells, cells, {window, window});
    std::vector<float> fit(4 * size.area() + 2);
    cv::Mat_<cv::Vec4f> lines(size.height, size.width, reinterpret_cast<cv::Vec4f*>(fit.data()));
    parallel_for(size.height,
                 [&](int row) { std::transform(cells[row], cells[row] + size.width, lines[row], linear_fit); });
    cv::blur(lines, lines, {window, window});
    fit.end()[-2] = float(size.width);
    fit.end()[-1] = float(size.height);
    return fit;
}

PixelOp refined_weights(const TableData& fit, Size size) {
    const shaders::vec2 cells(fit->end()[-2], fit->end()[-1]);
    PixelOp op = per_pixel<shaders::refined_weight>("masks/refined_weight", Position{},
                                                    cells / shaders::vec2(float(size.width), float(size.height)), fit,
                                                    int(cells.x), int(cells.y));
    op.makes_opaque = true;
    return op;
}

} // namespace lorikeet::filters
