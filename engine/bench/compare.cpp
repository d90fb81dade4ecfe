#include "engine/bench/compare.hpp"

#include "engine/core/error.hpp"
#include "engine/core/threads/parallel.hpp"

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include <numeric>

namespace lorikeet::bench {
namespace {

constexpr int ssim_window = 11;

int channels_of(const Image& a, const Image& b) {
    return is_opaque(a) && is_opaque(b) ? 3 : 4;
}

/// In doubles: a variance is a small difference of large numbers.
cv::Mat plane_of(const Image& image, int channel) {
    cv::Mat plane(image.height(), image.width(), CV_64F);
    with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        for (int y = 0; y < image.height(); ++y) {
            for (int x = 0; x < image.width(); ++x) {
                plane.at<double>(y, x) = double(image.row<Sample>(y)[4 * x + channel]) / full_scale<Sample>;
            }
        }
    });
    return plane;
}

/// Over the places where the window is wholly inside.
double sum_of_ssim(const cv::Mat& a, const cv::Mat& b) {
    const auto local_mean = [](const cv::Mat& values) {
        cv::Mat blurred;
        cv::GaussianBlur(values, blurred, {ssim_window, ssim_window}, 1.5);
        return blurred(
            {ssim_window / 2, ssim_window / 2, values.cols - ssim_window + 1, values.rows - ssim_window + 1});
    };
    constexpr double c1 = 0.01 * 0.01;
    constexpr double c2 = 0.03 * 0.03;
    const cv::Mat mean_a = local_mean(a);
    const cv::Mat mean_b = local_mean(b);
    const cv::Mat product = mean_a.mul(mean_b);
    const cv::Mat squares = mean_a.mul(mean_a) + mean_b.mul(mean_b);
    const cv::Mat covariance = local_mean(a.mul(b)) - product;
    const cv::Mat variances = local_mean(a.mul(a) + b.mul(b)) - squares;
    const cv::Mat numerator = (2 * product + c1).mul(2 * covariance + c2);
    const cv::Mat denominator = (squares + c1).mul(variances + c2);
    return cv::sum(numerator / denominator)[0];
}

} // namespace

std::optional<double> psnr(const Image& a, const Image& b) {
    std::vector<double> row_errors(a.height());
    with_sample_type(a.depth(), [&]<class A>(A) {
        with_sample_type(b.depth(), [&]<class B>(B) {
            parallel_rows(a.size(), [&](int y) {
                row_errors[y] = std::transform_reduce(
                    a.row<A>(y), a.row<A>(y) + 4 * a.width(), b.row<B>(y), 0.0, std::plus(), [](A first, B second) {
                        const double difference = (double(first) * full_scale<B> - double(second) * full_scale<A>)*(
                            1.0 / full_scale<A> / full_scale<B>);
                        return difference * difference;
                    });
            });
        });
    });
    const double error = std::reduce(row_errors.begin(), row_errors.end());
    return error > 0 ? std::optional(10 * std::log10(double(a.size().area() * channels_of(a, b)) / error))
                     : std::nullopt;
}

Comparison compare(const Image& a, const Image& b) {
    if (a.size() != b.size()) {
        throw Error(
            fmt::format("the images differ in size: {}x{} and {}x{}", a.width(), a.height(), b.width(), b.height()));
    }
    constexpr int band = 64;
    const int channels = channels_of(a, b);
    const int tasks = divide_up(a.height(), band) * channels;
    std::vector<double> similarities(tasks);
    parallel_for(tasks, [&](int task) {
        const int top = task / channels * band;
        const Rect rows = Rect{0, top, a.width(), band + ssim_window - 1}.clamped(Rect::of(a.size()));
        const cv::Mat first = plane_of(a.part(rows), task % channels);
        const cv::Mat second = plane_of(b.part(rows), task % channels);
        similarities[task] = std::min(rows.width, rows.height) >= ssim_window ? sum_of_ssim(first, second) : 0;
    });

    Comparison result{.max_diff = largest_difference(a, b), .psnr = psnr(a, b)};
    if (std::min(a.width(), a.height()) >= ssim_window) {
        const Size inside{a.width() - ssim_window + 1, a.height() - ssim_window + 1};
        result.ssim = std::reduce(similarities.begin(), similarities.end()) / double(inside.area() * channels);
    }
    return result;
}

} // namespace lorikeet::bench
