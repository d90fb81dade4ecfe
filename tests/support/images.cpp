#include "tests/support/images.hpp"

#include <fmt/ranges.h>

#include <random>

namespace lorikeet::test {

Image paint(Size size, Depth depth, const Painter& painter) {
    Image image(size, depth);
    with_sample_type(depth, [&]<class Sample>(Sample) {
        for (int y = 0; y < size.height; ++y) {
            auto* sample = image.row<Sample>(y);
            for (int x = 0; x < size.width; ++x) {
                for (const double value : painter(x, y)) {
                    const double rounded = std::round(std::clamp(value, 0.0, 1.0) * full_scale<Sample>);
                    *sample++ = static_cast<Sample>(std::is_integral_v<Sample> ? rounded : value);
                }
            }
        }
    });
    image.set_opaque(is_opaque(image));
    return image;
}

Image solid(Color color, Size size, Depth depth) {
    return paint(size, depth, [&](int, int) { return color; });
}

Color rgb(double r, double g, double b, double a) {
    return {r / 255, g / 255, b / 255, a / 255};
}

Image random_image(Size size, Depth depth, bool alpha, unsigned seed) {
    std::mt19937 random(seed);
    const auto noise = [&] { return std::uniform_real_distribution(-0.25, 0.25)(random); };
    return paint(size, depth, [&](int x, int y) {
        const Color color{double(x) / size.width + noise(), double(y) / size.height + noise(),
                          (x / 9 + y / 7) % 3 / 2.0 + noise(),
                          alpha ? 0.6 + 0.7 * std::sin(x / 5.0 + y / 8.0) + noise() : 1};
        Color clamped{};
        std::ranges::transform(color, clamped.begin(), [](double value) { return std::clamp(value, 0.0, 1.0); });
        return clamped;
    });
}

Color pixel(const Image& image, int x, int y) {
    return with_sample_type(image.depth(), [&]<class Sample>(Sample) {
        const Sample* const at =
            image.row<Sample>(std::clamp(y, 0, image.height() - 1)) + 4 * std::clamp(x, 0, image.width() - 1);
        constexpr double full = full_scale<Sample>;
        return Color{at[0] / full, at[1] / full, at[2] / full, at[3] / full};
    });
}

testing::AssertionResult are_close(const Image& actual, const Image& expected, double levels, double share) {
    if (actual.size() != expected.size()) {
        return testing::AssertionFailure() << fmt::format("the size is {}x{}, not {}x{}", actual.width(),
                                                          actual.height(), expected.width(), expected.height());
    }
    std::int64_t wrong = 0;
    std::string first;
    for (int y = 0; y < actual.height(); ++y) {
        for (int x = 0; x < actual.width(); ++x) {
            const Color a = pixel(actual, x, y);
            const Color b = pixel(expected, x, y);
            const auto near = [&](double p, double q) { return std::abs(p - q) * 255 <= levels + 1e-9; };
            if (!std::ranges::equal(a, b, near) && wrong++ == 0) {
                first = fmt::format("({}, {}) is {:.5f}, not {:.5f}", x, y, fmt::join(a, " "), fmt::join(b, " "));
            }
        }
    }
    if (double(wrong) <= std::ceil(share * double(actual.size().area()))) {
        return testing::AssertionSuccess();
    }
    return testing::AssertionFailure() << wrong << " of " << actual.size().area() << " pixels differ; " << first;
}

} // namespace lorikeet::test
