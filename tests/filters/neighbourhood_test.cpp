#include "engine/filters/cpu/opencv.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

#include <numbers>

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Neighbourhood);

/// What OpenCV makes of an image's colours, in float.
Image opencv(const Image& image, const std::function<void(const cv::Mat& in, cv::Mat& out)>& call) {
    cv::Mat in;
    cv::Mat out;
    cv::cvtColor(filters::as_mat(reference::map(image, std::identity())), in, cv::COLOR_RGBA2RGB);
    call(in, out);
    return paint(image.size(), Depth::u16, [&](int x, int y) {
        const auto color = out.at<cv::Vec3f>(y, x);
        return Color{color[0], color[1], color[2], 1};
    });
}

/// For each channel, the value at `rank` from 0 to 1 among those in the square, found by sorting.
Image ranked(const Image& image, int radius, double rank) {
    return paint(image.size(), image.depth(), [&](int x, int y) {
        Color result{};
        for (std::size_t c = 0; c < 4; ++c) {
            std::vector<double> values;
            for (int dy = -radius; dy <= radius; ++dy) {
                for (int dx = -radius; dx <= radius; ++dx) {
                    values.push_back(pixel(image, x + dx, y + dy)[c]);
                }
            }
            std::ranges::sort(values);
            result[c] = values[std::size_t(rank * double(values.size() - 1))];
        }
        return result;
    });
}

/// Each pixel becomes the mean of all that `cell_of` puts with it.
Image mosaic(const Image& image, const std::function<std::array<int, 3>(double x, double y)>& cell_of) {
    std::map<std::array<int, 3>, Color> sums;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            Color& sum = sums[cell_of(x + 0.5, y + 0.5)];
            std::ranges::transform(sum, pixel(image, x, y), sum.begin(), std::plus());
        }
    }
    return paint(image.size(), Depth::f32, [&](int x, int y) {
        const auto [r, g, b, count] = sums[cell_of(x + 0.5, y + 0.5)];
        return Color{r / count, g / count, b / count, 1};
    });
}

Image photo(Depth depth = Depth::u8) {
    return random_image({53, 38}, depth, false, 1);
}

TEST_P(Neighbourhood, MedianDilateAndErodePickFromTheSortedSquare) {
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        for (const int radius : {1, 2, 3, 7}) {
            for (const auto& [name, rank] :
                 {std::pair{"erode", 0.0}, std::pair{"median", 0.5}, std::pair{"dilate", 1.0}}) {
                const std::string step = fmt::format("{}:radius={}", name, radius);
                const Image expected = ranked(photo(depth), radius, rank);
                EXPECT_TRUE(are_close(apply(photo(depth), step), expected, 0)) << step;
                // After another step the pixels are floats, which the CPU treats differently.
                EXPECT_TRUE(are_close(run(photo(depth), Steps{"invert", "invert", step}, GetParam()), expected, 1e-4))
                    << step;
            }
        }
    }
}

TEST_P(Neighbourhood, DilateIsOpenCvsAcrossStripsAndPieces) {
    const Image image = random_image({700, 333}, Depth::u8, false, 2);
    const Image expected =
        opencv(image, [](auto& in, auto& out) { cv::dilate(in, out, cv::Mat::ones(11, 11, CV_8U)); });
    EXPECT_TRUE(are_close(apply(image, "dilate:radius=5"), expected, 0));
}

TEST_P(Neighbourhood, BilateralIsOpenCvs) {
    const Image expected =
        opencv(photo(), [](auto& in, auto& out) { cv::bilateralFilter(in, out, 9, 0.3, 2, cv::BORDER_REPLICATE); });
    EXPECT_TRUE(are_close(apply(photo(), "bilateral:radius=4,sigma=2,range=0.3"), expected, 0.55));
}

TEST_P(Neighbourhood, EdgesAreOpenCvsSobel) {
    const Image expected = opencv(photo(), [](auto& in, auto& out) {
        cv::Mat down;
        cv::Sobel(in, out, CV_32F, 1, 0, 3, 0.25, 0, cv::BORDER_REPLICATE);
        cv::Sobel(in, down, CV_32F, 0, 1, 3, 0.25, 0, cv::BORDER_REPLICATE);
        cv::magnitude(out, down, out);
    });
    EXPECT_TRUE(are_close(apply(photo(), "edges"), expected, 0.51));
}

TEST_P(Neighbourhood, ConvolveIsOpenCvsFilter2d) {
    const auto filtered = [](const cv::Mat& matrix, double offset) {
        return opencv(photo(), [&](auto& in, auto& out) {
            cv::filter2D(in, out, -1, matrix, {-1, -1}, offset, cv::BORDER_REPLICATE);
        });
    };
    EXPECT_TRUE(are_close(apply(photo(), "convolve:matrix=-2 -1 0 -1 0 1 0 1 2,offset=0.5"),
                          filtered(cv::Mat(cv::Matx33f(-2, -1, 0, -1, 0, 1, 0, 1, 2)), 0.5), 0.51));
    EXPECT_TRUE(are_close(apply(photo(), "convolve:matrix=4 3 2 1 0,columns=5"),
                          filtered(cv::Mat(cv::Matx<float, 1, 5>(0.4F, 0.3F, 0.2F, 0.1F, 0)), 0), 0.51));
    EXPECT_THAT([] { recipe({"convolve:matrix=1 2 3 4"}); }, throws<UsageError>("4 numbers"));
}

TEST_P(Neighbourhood, SharpenAddsTheDifferenceFromABlur) {
    const Image expected = opencv(photo(), [](auto& in, auto& out) {
        cv::GaussianBlur(in, out, {21, 21}, 1.5, 1.5, cv::BORDER_REPLICATE);
        cv::addWeighted(in, 3, out, -2, 0, out);
    });
    EXPECT_TRUE(are_close(apply(photo(), "sharpen:amount=2,sigma=1.5"), expected, 0.6));
    EXPECT_TRUE(are_close(apply(photo(), "sharpen:amount=2,threshold=1"), photo(), 0));
}

TEST_P(Neighbourhood, ShadowsAndHighlightsEachWorkOnTheirOwnEnd) {
    // At 0.2, one stop times 2 * 0.8^2 is a gain of 2.428, which eases to 2.428 / (1 + 1.428 * 0.2).
    EXPECT_TRUE(maps("shadows-highlights:shadows=1,highlights=0", rgb(51, 51, 51), rgb(96, 96, 96)));
    EXPECT_TRUE(maps("shadows-highlights:shadows=0,highlights=-1", rgb(204, 204, 204), rgb(159, 159, 159)));
    EXPECT_TRUE(maps("shadows-highlights:shadows=1,highlights=0", rgb(240, 240, 240), rgb(240, 240, 240)));
}

TEST_P(Neighbourhood, PixelateAveragesSquaresEvenPartialOnes) {
    const Image expected = mosaic(photo(), [](double x, double y) { return std::array{int(x / 7), int(y / 7), 0}; });
    EXPECT_TRUE(are_close(apply(photo(), "pixelate:size=7"), expected, 0.51));
}

TEST_P(Neighbourhood, TrianglesAverageAnEquilateralGrid) {
    // Three families of parallel lines, 60 degrees apart.
    const Image expected = mosaic(photo(), [](double x, double y) {
        const double band = y / (12 * std::numbers::sqrt3 / 2);
        return std::array{int(band), int(std::floor(x / 12 - band / 2)), int(std::floor(x / 12 + band / 2))};
    });
    EXPECT_TRUE(are_close(apply(photo(), "triangles:size=12"), expected, 0.51));
}

TEST_P(Neighbourhood, AWhiteDiscOnClearBlackGetsNoDarkFringe) {
    const Image disc = paint({90, 80}, Depth::u8, [](int x, int y) {
        return std::hypot(x - 44, y - 41) < 25 ? Color{1, 1, 1, 1} : Color{};
    });
    for (const char* step :
         {"blur:sigma=3", "blur:sigma=9", "blur:mix=0.5", "resize:scale=0.3", "resize:scale=2.5",
          "resize:scale=0.5,method=cubic", "rotate:degrees=30", "sharpen:amount=3", "median:radius=4",
          "bilateral:range=1", "dilate", "erode", "pixelate:size=7", "triangles:size=9",
          "convolve:matrix=1 1 1 1 1 1 1 1 1", "convolve:matrix=-1 0 0 0 1 0 0 0 1"}) {
        const Image result = apply(disc, step);
        const Image white_where_visible =
            reference::map(result, [](Color c) { return c[3] > 0 ? Color{1, 1, 1, c[3]} : c; });
        EXPECT_TRUE(are_close(result, white_where_visible, 1e-4)) << step;
        EXPECT_GT(pixel(result, result.width() / 2, result.height() / 2)[3], 0.9) << step << " lost the disc";
    }
}

} // namespace
} // namespace lorikeet::test
