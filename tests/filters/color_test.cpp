#include "engine/core/image/srgb.hpp"
#include "tests/support/files.hpp"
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

TEST_P(Colors, VibranceMovesDullColoursMoreThanVividOnes) {
    // (140, 120, 89) has a luma of 122.01 and a chroma of a fifth, so it moves out by four fifths.
    EXPECT_TRUE(maps("vibrance:amount=1", rgb(140, 120, 89), rgb(154, 118, 63)));
    EXPECT_TRUE(maps("vibrance:amount=1", rgb(255, 100, 0), rgb(255, 100, 0)));
}

TEST_P(Colors, ExposureMultipliesLight) {
    // 118 is the 18 % grey card; 36.2 % and 4.5 % of white are 162 and 60.
    EXPECT_TRUE(maps("exposure:stops=1", rgb(118, 0, 4), rgb(162, 0, 8)));
    EXPECT_TRUE(maps("exposure:stops=-2", rgb(118, 0, 255), rgb(60, 0, 137)));
    const Image ramp = paint({4096, 1}, Depth::u16, [](int x, int) { return Color{x / 4095.0, 0.5, 0, 1}; });
    const Image expected = reference::map(ramp, [](Color color) {
        for (double& value : std::span(color).first(3)) {
            value = linear_to_srgb(srgb_to_linear(value) / std::sqrt(2));
        }
        return color;
    });
    EXPECT_TRUE(are_close(apply(ramp, "exposure:stops=-0.5"), expected, 255.0 / 65535));
}

TEST_P(Colors, WhiteBalanceUndoesTheColourOfABlackBody) {
    // From Planck's law, integrated over the CIE 1931 observer.
    EXPECT_TRUE(maps("white-balance:temperature=3500", rgb(128, 128, 128), rgb(101, 127, 187), 1));
    EXPECT_TRUE(maps("white-balance:temperature=10000", rgb(128, 128, 128), rgb(138, 127, 109), 1));
    // Halving green leaves 64.24 % of the luminance, which is then restored.
    EXPECT_TRUE(maps("white-balance:tint=1", rgb(128, 128, 128), rgb(157, 114, 157)));
}

TEST_P(Colors, AgreeWithImageMagickWhereItHasTheFilter) {
    const Folder folder;
    const Image image = random_image({64, 48}, Depth::u8, false, 1);
    const std::string file = folder.save("a.png", image);
    const std::map<std::string, std::vector<std::string>> twins{
        {"invert", {"-negate"}},
        {"contrast:amount=1.5", {"-function", "Polynomial", "1.5,-0.25"}},
        {"levels:black=0.1,white=0.8,gamma=1.7,output-black=0.2,output-white=0.9",
         {"-level", "10%,80%,1.7", "+level", "20%,90%"}},
        {"grayscale", {"-grayscale", "Rec709Luma"}},
        {"sepia", {"-color-matrix", "0.393 0.769 0.189 0.349 0.686 0.168 0.272 0.534 0.131"}},
        {"posterize:levels=5", {"+dither", "-posterize", "5"}},
        {"threshold:level=0.4", {"-grayscale", "Rec709Luma", "-threshold", "39.999%"}},
    };
    for (const auto& [step, operations] : twins) {
        EXPECT_TRUE(are_close(apply(image, step), magick(file, operations), 0.55)) << step;
    }
    EXPECT_TRUE(maps("threshold:level=0.2", rgb(51, 51, 51), rgb(255, 255, 255)));
}

TEST_P(Colors, CurvesAreSciPysPchip) {
    const std::array inputs{0.1, 0.3, 0.45, 0.55, 0.7, 0.9};
    const std::array outputs{0.030263, 0.309390, 0.742413, 0.814038, 0.807188, 0.699062};
    const auto greys = [](const auto& values) {
        return paint({6, 1}, Depth::f32,
                     [&](int x, int) { return Color{values.at(x), values.at(x), values.at(x), 1}; });
    };
    EXPECT_TRUE(
        are_close(apply(greys(inputs), "curves:master=0 0 0.2 0.1 0.6 0.82 0.5 0.8 1 0.6"), greys(outputs), 0.01));
    // Red is inverted first, then everything is halved.
    EXPECT_TRUE(maps("curves:master=0 0 1 0.5,red=0 1 1 0", rgb(55, 100, 200), rgb(100, 50, 100)));
}

TEST_P(Colors, MixerTurnsRedBlueAndLeavesGreenAndGrey) {
    const std::string step = "color-mixer:band=0,width=40,softness=20,hue=-120";
    EXPECT_TRUE(maps(step, rgb(200, 30, 40), rgb(30, 40, 200)));
    EXPECT_TRUE(maps(step, rgb(60, 140, 40), rgb(60, 140, 40)));
    EXPECT_TRUE(maps(step, rgb(128, 128, 128), rgb(128, 128, 128)));
    // 30 degrees is halfway through the soft edge.
    EXPECT_TRUE(maps(step, rgb(200, 100, 0), rgb(150, 50, 100)));

    const Color teal = rgb(60, 160, 150);
    reference::Hsl hsl = reference::to_hsl(teal);
    hsl.saturation *= 1.5;
    EXPECT_TRUE(maps("color-mixer:band=180,saturation=1.5", teal, reference::from_hsl(hsl, 1)));
    EXPECT_TRUE(maps("color-mixer:band=180,lightness=-0.5", teal, rgb(30, 80, 75)));
}

TEST_P(Colors, VignetteFadesFromTheRadiusToTheCorners) {
    const Image result = apply(solid(rgb(200, 200, 200), {1001, 501}), "vignette:amount=0.5,radius=0.25,softness=0.5");
    EXPECT_EQ(pixel(result, 500, 250), rgb(200, 200, 200));
    EXPECT_EQ(pixel(result, 250, 375), rgb(150, 150, 150));
    EXPECT_EQ(pixel(result, 1000, 0), rgb(100, 100, 100));
}

TEST_P(Colors, GrainHasTheDeviationAskedForAndFollowsItsSeed) {
    const Image grey = solid({0.5, 0.5, 0.5, 1}, {600, 600}, Depth::f32);
    for (const char* size : {"1", "3.5"}) {
        const Image noisy = apply(grey, fmt::format("grain:amount=0.05,size={}", size));
        double sum = 0;
        double squares = 0;
        double with_neighbour = 0;
        for (int i = 0; i < 360'000; ++i) {
            const double noise = pixel(noisy, i % 600, i / 600)[0] - 0.5;
            sum += noise;
            squares += noise * noise;
            with_neighbour += noise * (pixel(noisy, (i + 1) % 600, i / 600)[0] - 0.5);
        }
        EXPECT_NEAR(sum / 360'000, 0, 0.001);
        EXPECT_NEAR(std::sqrt(squares / 360'000), 0.05, 0.001);
        EXPECT_NEAR(with_neighbour / squares, size == std::string("1") ? 0 : 0.9, 0.05);
    }
    EXPECT_TRUE(are_close(apply(grey, "grain:seed=5"), apply(grey, "grain:seed=5"), 0));
    EXPECT_FALSE(are_close(apply(grey, "grain:seed=5"), apply(grey, "grain:seed=6"), 1, 0.8));
}

TEST_P(Colors, OverlayIsImageMagicksComposite) {
    const Folder folder;
    const Image photo = random_image({100, 50}, Depth::u8, false, 1);
    const std::string mark = folder.save("mark.png", random_image({40, 10}, Depth::u8, true, 2));
    const std::string file = folder.save("photo.png", photo);
    const std::map<std::string, std::string> gravities{
        {"bottom-right", "SouthEast"}, {"top-left", "NorthWest"}, {"top-right", "NorthEast"}};
    for (const auto& [corner, gravity] : gravities) {
        EXPECT_TRUE(are_close(apply(photo, fmt::format("overlay:file={},size=0.4,margin=0.1,corner={}", mark, corner)),
                              magick(file, {mark, "-gravity", gravity, "-geometry", "+5+5", "-composite"}), 0.55));
    }
    EXPECT_TRUE(are_close(apply(photo, fmt::format("overlay:file={},size=0.2,corner=center", mark)),
                          magick(file, {"(", mark, "-scale", "50%", ")", "-geometry", "+40+22", "-composite"}), 0.55));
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
