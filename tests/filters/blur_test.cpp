#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Blur);

TEST_P(Blur, IsWithinALevelOfATrueGaussian) {
    // Hard edges, a bright border row and stripes are the worst cases for a blur that is computed on a grid.
    const Image hard = paint({301, 173}, Depth::u8, [](int x, int y) {
        return Color{double(x > 150), double(y == 0 || x == 300), double((x / 12 + y / 40) % 2), 1};
    });
    const Image clear = random_image({97, 83}, Depth::u8, true, 1);
    for (const double sigma : {0.1, 0.6, 2.0, 4.0, 5.99, 6.0, 7.9, 13.3, 50.0, 200.0}) {
        const std::string step = fmt::format("blur:sigma={}", sigma);
        EXPECT_TRUE(are_close(apply(hard, step), reference::gaussian(hard, sigma), 0.8)) << sigma;
        if (sigma >= 4) { // Below that, some pixels stay clear and have no colour to compare.
            EXPECT_TRUE(are_close(apply(clear, step), reference::gaussian(clear, sigma), 1)) << sigma;
        }
    }
}

TEST_P(Blur, LeavesAFlatColourExactlyAsItIs) {
    for (const double sigma : {0.01, 0.5, 3.0, 5.99, 30.0}) {
        const Image flat = solid(rgb(0, 101, 255), {70, 9});
        EXPECT_TRUE(are_close(apply(flat, fmt::format("blur:sigma={}", sigma)), flat, 0)) << sigma;
    }
}

TEST_P(Blur, WorksOnSlivers) {
    for (const Size size : {Size{1, 1}, Size{1, 4097}, Size{4099, 3}}) {
        const Image image = random_image(size, Depth::u8, false, 2);
        for (const double sigma : {2.0, 20.0}) {
            EXPECT_TRUE(
                are_close(apply(image, fmt::format("blur:sigma={}", sigma)), reference::gaussian(image, sigma), 0.8));
        }
    }
}

} // namespace
} // namespace lorikeet::test
