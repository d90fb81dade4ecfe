#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Colors);

TEST_P(Colors, SaturationScalesTheDistanceFromLuma) {
    // The luma of (200, 100, 50) is 42.52 + 71.52 + 3.61 = 117.65.
    EXPECT_TRUE(maps("saturation:amount=0", rgb(200, 100, 50, 9), rgb(118, 118, 118, 9)));
    EXPECT_TRUE(maps("saturation:amount=1.5", rgb(200, 100, 50), rgb(241, 91, 16)));
}

TEST_P(Colors, MixBlendsWithTheInput) {
    EXPECT_TRUE(maps("hue:degrees=120,mix=0.2", rgb(255, 0, 0), rgb(204, 51, 0)));
}

TEST_P(Colors, NothingIsClampedOrRoundedBetweenSteps) {
    const Image image = random_image({40, 30}, Depth::u8, true, 1);
    EXPECT_TRUE(are_close(run(image, Steps{"saturation:amount=4", "saturation:amount=0.25"}, GetParam()), image, 0));
}

} // namespace
} // namespace lorikeet::test
