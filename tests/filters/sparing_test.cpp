// What filters leave alone when they are asked to.

#include "engine/core/image/srgb.hpp"
#include "tests/support/rendering.hpp"

#include <random>

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Sparing);

TEST_P(Sparing, TheMixerMakesNoBlotchesNearGrey) {
    std::mt19937 random(5);
    const auto near = [&](double level, int reach) { return level + int(random() % (2 * reach + 1)) - reach; };
    const Image dull = paint({600, 400}, Depth::u8, [&](int /*x*/, int /*y*/) {
        const double level = near(128, 80);
        return rgb(near(level, 45), near(level, 25), near(level, 25));
    });
    const Image nudged = paint(dull.size(), Depth::u8, [&](int x, int y) {
        const Color color = pixel(dull, x, y);
        return rgb(near(255 * color[0], 1), near(255 * color[1], 1), near(255 * color[2], 1));
    });
    const std::string step = "color-mixer:band=15,lightness=0.25";
    EXPECT_TRUE(are_close(apply(dull, step), apply(nudged, step), 8));
    EXPECT_TRUE(maps(step, rgb(200, 80, 40), rgb(213.75, 123.75, 93.75), 0.6)) << "a quarter of the way to white";
}

TEST_P(Sparing, VibranceLeavesSkin) {
    for (const Color& skin : {rgb(233, 190, 165), rgb(198, 134, 96), rgb(96, 62, 46)}) {
        EXPECT_TRUE(maps("vibrance:amount=1,spare-skin=1", skin, skin));
        EXPECT_FALSE(maps("vibrance:amount=1", skin, skin, 10));
    }
    const Image sky = solid(rgb(120, 150, 190));
    EXPECT_TRUE(are_close(apply(sky, "vibrance:amount=1,spare-skin=1"), apply(sky, "vibrance:amount=1"), 0));
}

TEST_P(Sparing, SharpeningLeavesSmoothAreasAndColourNoise) {
    const Image grainy = paint({40, 20}, Depth::u8, [](int x, int y) {
        const double level = (x < 30 ? 80 : 180) + 2 * ((x + y) % 2);
        return rgb(level, level, level);
    });
    const Image spared = apply(grainy, "sharpen:amount=2,spare-smooth=1");
    EXPECT_TRUE(are_close(spared.part({2, 2, 20, 16}), grainy.part({2, 2, 20, 16}), 0));
    EXPECT_TRUE(are_close(spared.part({29, 2, 2, 16}), apply(grainy, "sharpen:amount=2").part({29, 2, 2, 16}), 0));
    // These two have the same luma.
    const Image speckled = paint(
        {20, 20}, Depth::u8, [](int x, int y) { return (x + y) % 2 == 0 ? rgb(110, 100, 90) : rgb(100, 102, 100); });
    EXPECT_TRUE(are_close(apply(speckled, "sharpen:amount=2,spare-color=1"), speckled, 0));
    EXPECT_FALSE(are_close(apply(speckled, "sharpen:amount=2"), speckled, 5));
}

TEST_P(Sparing, WhiteBalanceKeepsEveryLuminance) {
    const Image image = random_image({60, 40}, Depth::u16, false, 3);
    const auto luminances = [](const Image& colors) {
        return paint(colors.size(), Depth::f32, [&](int x, int y) {
            const Color c = pixel(colors, x, y);
            const double level = linear_to_srgb(0.2126 * srgb_to_linear(c[0]) + 0.7152 * srgb_to_linear(c[1]) +
                                                0.0722 * srgb_to_linear(c[2]));
            return Color{level, level, level, 1};
        });
    };
    for (const std::string light : {"temperature=3000", "temperature=12000,tint=0.3"}) {
        const std::string step = "white-balance:keep-brightness=true," + light;
        EXPECT_TRUE(are_close(luminances(apply(image, step)), luminances(image), 0.2));
        EXPECT_TRUE(maps(step, rgb(255, 255, 255), rgb(255, 255, 255)));
        EXPECT_FALSE(maps(step, rgb(128, 128, 128), rgb(128, 128, 128), 10));
    }
}

} // namespace
} // namespace lorikeet::test
