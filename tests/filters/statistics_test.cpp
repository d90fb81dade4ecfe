#include "engine/bench/workloads.hpp"
#include "engine/filters/cpu/opencv.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Statistics);

TEST_P(Statistics, AutoLevelsIsImageMagicksAutoLevel) {
    const Folder folder;
    const Image dull =
        apply(random_image({64, 48}, Depth::u8, false, 1), "curves:red=0 0.2 1 0.7,green=0 0.1 1 0.6,blue=0 0.3 1 0.9");
    const std::string file = folder.save("a.png", dull);
    EXPECT_TRUE(are_close(apply(dull, "auto-levels:clip=0"), magick(file, {"-auto-level"}), 0.51));
    EXPECT_TRUE(are_close(apply(dull, "auto-levels:clip=0,channels=separate"),
                          magick(file, {"-channel", "RGB", "-auto-level"}), 0.51));
    EXPECT_TRUE(maps("auto-levels", rgb(90, 90, 90), rgb(90, 90, 90)));
}

TEST_P(Statistics, AutoLevelsIgnoresStrayAndClearPixels) {
    const Image image = paint({200, 1}, Depth::u8, [](int x, int) {
        const double level = x < 100 ? 100 : 151;
        return x == 0 ? rgb(0, 0, 0) : rgb(x > 180 ? 255 : level, level, level, x > 180 ? 0 : 255);
    });
    const Image result = apply(image, "auto-levels:clip=1");
    EXPECT_EQ(pixel(result, 50), rgb(0, 0, 0));
    EXPECT_EQ(pixel(result, 150), rgb(255, 255, 255));
}

TEST_P(Statistics, ClaheIsOpenCvs) {
    const Image grey = apply(apply(random_image({1024, 1024}, Depth::u8, false, 1), "blur:sigma=1"), "grayscale");
    cv::Mat levels;
    cv::extractChannel(filters::as_mat(grey), levels, 0);
    cv::createCLAHE(3, {4, 4})->apply(levels, levels);
    const Image expected = paint(grey.size(), Depth::u8, [&](int x, int y) {
        const double level = levels.at<std::uint8_t>(y, x);
        return rgb(level, level, level);
    });
    EXPECT_TRUE(are_close(apply(grey, "clahe:tiles=4,limit=3"), expected, 1));
}

TEST_P(Statistics, AreTheSameInAPreviewATileAndTheWhole) {
    // Larger than the sample that statistics are taken from.
    const Image image = apply(bench::test_pattern({1600, 1000}), "levels:output-black=0.2,output-white=0.7");
    const render::Request fifth{.scale = 0.2};
    for (const char* name : {"auto-levels", "clahe"}) {
        const Steps steps{"hue", name};
        const Image whole = run(image, steps, GetParam());
        const Rect corner{1400, 900, 200, 100};
        EXPECT_TRUE(are_close(run(image, steps, GetParam(), {.region = corner}), whole.part(corner), 0)) << name;
        EXPECT_TRUE(are_close(run(image, steps, GetParam(), {.tile_pixels = 50'000}), whole, 0)) << name;
    }
    // Stretching commutes with averaging, so the preview must be the export, shrunk. Statistics of the reduced
    // picture, whose noise is averaged out, would stretch it further.
    EXPECT_TRUE(are_close(run(image, Steps{"auto-levels:clip=0"}, GetParam(), {.scale = 0.2, .cached = true}),
                          run(apply(image, "auto-levels:clip=0"), Steps{}, GetParam(), fifth), 1));
}

} // namespace
} // namespace lorikeet::test
