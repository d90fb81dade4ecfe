#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Hue);

Image turned(const Image& image, double degrees) {
    return reference::map(image, [=](const Color& color) { return reference::turn_hue(color, degrees); });
}

TEST_P(Hue, TurnsRedToOrangeByDefault) {
    EXPECT_TRUE(maps("hue", rgb(255, 0, 0), rgb(255, 153, 0)));
    EXPECT_TRUE(maps("hue:degrees=-120", rgb(255, 0, 0, 7), rgb(0, 0, 255, 7)));
}

TEST_P(Hue, IsRightForEveryEightBitColour) {
    static const Image all = paint({4096, 4096}, Depth::u8, [](int x, int y) {
        const int blue = x / 256 + y / 256 * 16;
        return rgb(x % 256, y % 256, blue);
    });
    static const Image expected = turned(all, 36);
    // Against the unrounded reference, correct rounding alone is off by up to half a level.
    EXPECT_LE(largest_difference(apply(all, "hue:degrees=36"), expected), 0.501);
}

TEST_P(Hue, KeepsSixteenBitsAtAnyAngle) {
    const Image image = random_image({131, 67}, Depth::u16, true, 1);
    for (const double degrees : {-360.0, -359.9, -77.7, 0.01, 59.99, 60.0, 180.0, 299.0, 360.0}) {
        EXPECT_TRUE(
            are_close(apply(image, fmt::format("hue:degrees={}", degrees)), turned(image, degrees), 255.0 / 65535))
            << degrees;
    }
}

TEST_P(Hue, AgreesWithImageMagick) {
    const Folder folder;
    const Image image = random_image({64, 48}, Depth::u8, false, 2);
    EXPECT_TRUE(
        are_close(apply(image, "hue"), magick(folder.save("a.png", image), {"-modulate", "100,100,120"}), 0.51));
}

} // namespace
} // namespace lorikeet::test
