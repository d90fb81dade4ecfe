#include "engine/core/text/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

class Kernel : public testing::Test {
protected:
    std::string step_for(const std::string& code) { return "kernel:file=" + folder.write("mine.glsl", code); }
    static std::string shipped(const char* name) {
        return "kernel:file=" + to_utf8(source_folder() / "assets/kernels" / name);
    }
    static Image apply(const Image& image, const std::string& step) { return run(image, Steps{step}, Backend::gpu); }

    Folder folder;
    Image image = random_image({70, 50}, Depth::u8, true, 1);
};

TEST_F(Kernel, TheTwinOfHueTurnsTheHue) {
    const Image expected = reference::map(image, [](const Color& color) { return reference::turn_hue(color, -100); });
    EXPECT_TRUE(are_close(apply(image, shipped("hue.glsl") + ",degrees=-100"), expected, 0.501));
}

TEST_F(Kernel, TheMotionBlurAveragesALine) {
    const Image opaque = random_image({70, 50}, Depth::u8, false, 1);
    const Image expected = paint(opaque.size(), Depth::f32, [&](int x, int y) {
        return reference::weighted_mean(opaque, x, y, 5, [](int, int dy) { return double(dy == 0); });
    });
    EXPECT_TRUE(are_close(apply(opaque, shipped("motion-blur.glsl") + ",reach=5"), expected, 0.501));
}

TEST_F(Kernel, TheMandelbrotSetHasItsKnownArea) {
    const Image drawn =
        apply(solid(rgb(9, 9, 9), {300, 300}), shipped("mandelbrot.glsl") + ",iterations=1000,centre_x=-0.75");
    int inside = 0;
    for (int i = 0; i < 300 * 300; ++i) {
        inside += int(pixel(drawn, i % 300, i / 300) == rgb(0, 0, 0));
    }
    EXPECT_NEAR(inside * 2.6 * 2.6 / (300 * 300), 1.5066, 0.02);
}

TEST_F(Kernel, OfVersionOneStillRuns) {
    const std::string step = "kernel:file=" + to_utf8(source_folder() / "tests/samples/kernel-v1.glsl");
    const Image shifted = paint(image.size(), Depth::u8, [&](int x, int y) { return pixel(image, x + 3, y); });
    EXPECT_TRUE(are_close(apply(image, step + ",shift=3"), shifted, 0));
    EXPECT_TRUE(are_close(apply(image, step + ",show_size=true,gain=0.5"), solid(rgb(35, 25, 255), image.size()), 0));
    EXPECT_THAT([&] { recipe({step + ",shift=9"}); }, throws<UsageError>("from 0 to 8"));
}

TEST_F(Kernel, MayUseAnyNameThatTheEngineUses) {
    const std::string step =
        step_for("#version 330\r\n//! number target min=0 max=1 default=0.2\r\n//! integer r min=0 max=9 default=2\r\n"
                 "const float base = 1.0, values[2] = float[2](0.0, 0.4);\r\nstruct Surface { float hue; };\r\n"
                 "float luma(vec3 c) { return values[1]; }\r\n#define at here\r\n"
                 "vec4 kernel(ivec2 at) { return vec4(target * r, luma(pixel(at).rgb), Surface(base).hue, 1).rgba; }");
    EXPECT_TRUE(are_close(run(image, Steps{step, "hue:degrees=120"}, Backend::gpu),
                          solid(rgb(255, 102, 102), image.size()), 0));
}

TEST_F(Kernel, CannotReadPastItsRadiusOrMakeNonNumbers) {
    const Image next = paint(image.size(), Depth::u8, [&](int x, int y) { return pixel(image, x + 1, y); });
    EXPECT_TRUE(are_close(
        apply(image, step_for("//! radius 1\nvec4 kernel(ivec2 at) { return pixel(at + ivec2(500, 0)); }")), next, 0));
    const std::string wild =
        step_for("vec4 kernel(ivec2 at) { return vec4(intBitsToFloat(at.x | 0x7FC00000), 1e30, 0, 7); }");
    EXPECT_TRUE(are_close(apply(solid({}, {2, 2}, Depth::f32), wild), solid({0, 65504, 0, 1}, {2, 2}, Depth::f32), 0));
}

TEST_F(Kernel, ErrorsNameTheUsersFileAndLine) {
    const std::string body = "vec4 kernel(ivec2 at) { return pixel(at); }\n";
    const std::map<std::string, std::string> messages{
        {"// one\n\nvec4 kernel(ivec2 at) {\n    return oops;\n}\n", "mine.glsl:4: 'oops' : undeclared identifier"},
        {"float helper(float v) { return v; }\nvec4 kernel(ivec2 at) { return vec4(helper(1, 2)); }",
         "mine.glsl:2: 'helper' : no matching"},
        {"float other() { return 1.0; }\n", "must define vec4 kernel(ivec2 at)"},
        {"\n//! version 2\n" + body, "mine.glsl:2: this kernel has version 2"},
        {"//! number a min=0 max=1\n" + body, "mine.glsl:1: a needs default="},
        {"//! number a min=0 max=1 default=0,5\n" + body, "mine.glsl:1: a must be a number from 0 to 1"},
        {"//! number mix min=0 max=1 default=0\n" + body, "'mix' is reserved"},
        {"//! numbre a\n" + body, "mine.glsl:1: a line that starts with //!"},
        {"\n\n//! radius 9999\n" + body, "mine.glsl:3: radius must be"},
        {"layout(binding = 9) buffer B { float b[]; };\n" + body, "mine.glsl:1: 'layout' cannot be used"},
    };
    for (const auto& entry : messages) {
        EXPECT_THAT([&] { recipe({step_for(entry.first)}); }, throws<FileError>(entry.second));
    }
}

TEST_F(Kernel, StartsOnASmallTileAndIsLabelledOnTheCpu) {
    const io::Picture picture{solid(rgb(1, 2, 3), {256, 256})};
    EXPECT_EQ(engine().render(picture, recipe({"hue"})).gpu.tiles, 1);
    EXPECT_GE(engine().render(picture, recipe({shipped("hue.glsl")})).gpu.tiles, 5);
    EXPECT_EQ(engine().render(picture, recipe({shipped("hue.glsl")}), {.backend = Backend::cpu}).device,
              "shader on CPU");
}

TEST_F(Kernel, IsPacedByItsOwnPixelsWhateverSurroundsIt) {
    const io::Picture picture{solid(rgb(1, 2, 3), {512, 512})};
    const auto tiles = [&](const Steps& steps) { return engine().render(picture, recipe(steps)).gpu.tiles; };
    // The result is only 256 pixels, but the kernel still has all of the photo to do.
    EXPECT_GE(tiles({shipped("hue.glsl"), "resize:width=16,method=linear"}), 2);
    // No tile is less work than the whole here, so there is no point in cutting.
    EXPECT_EQ(tiles({shipped("hue.glsl"), "blur:sigma=200"}), 1);
}

} // namespace
} // namespace lorikeet::test
