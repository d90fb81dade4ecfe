#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <numbers>

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Geometry);

Size size_after(const std::string& step, Size input) {
    return render::output_size(recipe({step}), input);
}

TEST_P(Geometry, MovesPixelsExactlyAsImageMagickDoes) {
    const Folder folder;
    const std::map<std::string, std::vector<std::string>> twins{
        {"rotate", {"-rotate", "90"}},
        {"rotate:degrees=180", {"-rotate", "180"}},
        {"rotate:degrees=-90", {"-rotate", "270"}},
        {"flip", {"-flop"}},
        {"flip:direction=vertical", {"-flip"}},
        {"crop:x=5,y=7,width=21,height=300", {"-crop", "21x300+5+7"}},
        {"resize:scale=3,method=nearest", {"-sample", "300%"}},
    };
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        const Image image = random_image({45, 31}, depth, true, 1);
        const std::string file = folder.save("a.png", image);
        for (const auto& [step, operations] : twins) {
            EXPECT_TRUE(are_close(apply(image, step), magick(file, operations), 0)) << step;
        }
    }
}

TEST_P(Geometry, ResizesAsImageMagickDoesAwayFromTheEdges) {
    const Folder folder;
    // Middle tones only, because ImageMagick clips between its two passes.
    const Image image = apply(random_image({160, 120}, Depth::u16, false, 1), "contrast:amount=0.5");
    const std::string file = folder.save("a.png", image);
    for (const auto& [method, filter] :
         {std::pair{"lanczos", "Lanczos"}, std::pair{"cubic", "Catrom"}, std::pair{"linear", "Triangle"}}) {
        for (const Size size : {Size{40, 30}, Size{111, 200}, Size{370, 53}}) {
            const Image ours = apply(image, fmt::format("resize:width={},height={},keep-aspect=false,method={}",
                                                        size.width, size.height, method));
            const Image theirs =
                magick(file, {"-filter", filter, "-resize", fmt::format("{}x{}!", size.width, size.height)});
            const Rect inner = Rect::of(size).grown(-8, -8);
            EXPECT_TRUE(are_close(ours.part(inner), theirs.part(inner), 0.05)) << method << ' ' << size.width;
        }
    }
}

TEST_P(Geometry, ShrinksAVeryLongRowToOnePixel) {
    const Image row =
        paint({200'000, 1}, Depth::u8, [](int x, int) { return Color{double(x % 2), double(x >= 100'000), 1, 1}; });
    EXPECT_TRUE(are_close(apply(row, "resize:width=1"), solid({0.5, 0.5, 1, 1}, {1, 1}, Depth::f32), 0.51));
}

TEST_P(Geometry, RotatesClockwiseAboutTheCentre) {
    // Cubic interpolation reproduces a ramp exactly, so each pixel tells where it came from.
    const Image ramp = paint({201, 101}, Depth::u16, [](int x, int y) { return Color{x / 200.0, y / 100.0, 0, 1}; });
    const Image turned = apply(ramp, "rotate:degrees=30");
    ASSERT_EQ(turned.size(), (Size{225, 188}));
    const double cosine = std::numbers::sqrt3 / 2;
    const Rect middle{82, 64, 60, 60};
    const Image expected = paint(turned.size(), Depth::f32, [&](int x, int y) {
        const double dx = x - 112;
        const double dy = y - 93.5;
        return Color{0.5 + (dx * cosine + dy / 2) / 200, 0.5 + (dy * cosine - dx / 2) / 100, 0, 1};
    });
    EXPECT_TRUE(are_close(turned.part(middle), expected.part(middle), 0.01));
    EXPECT_EQ(pixel(turned, 0, 0)[3], 0);
    double area = 0;
    for (int i = 0; i < 225 * 188; ++i) {
        area += pixel(turned, i % 225, i / 225)[3];
    }
    EXPECT_NEAR(area, 201 * 101, 5);
    EXPECT_TRUE(apply(ramp, "rotate:degrees=30,crop=true").opaque());
}

TEST(Sizes, FollowTheSettings) {
    const Size photo{600, 400};
    const std::map<std::string, Size> sizes{
        {"resize:width=300", {300, 200}},
        {"resize:height=100", {150, 100}},
        {"resize:width=300,height=300", {300, 200}},
        {"resize:width=900,height=900", {900, 600}},
        {"resize:width=900,height=900,enlarge=false", photo},
        {"resize:width=50,keep-aspect=false", {50, 400}},
        {"resize:scale=0.001", {1, 1}},
        {"crop:aspect=16:9", {600, 338}},
        {"crop:aspect=4/5", {320, 400}},
        {"crop:aspect=4:5,follow-orientation=true", {500, 400}},
        {"crop:x=100,y=390", {500, 10}},
        // 400 / (600 sin 10 + 400 cos 10) = 0.80303
        {"rotate:degrees=10,crop=true", {481, 321}},
    };
    for (const auto& [step, size] : sizes) {
        EXPECT_EQ(size_after(step, photo), size) << step;
    }
    EXPECT_THAT([&] { size_after("crop:x=600", photo); }, throws<Error>("outside the picture"));
    EXPECT_THAT([&] { size_after("resize:width=1000000", photo); }, throws<Error>("500 megapixels"));
    EXPECT_THAT([&] { size_after("resize:width=5,scale=2", photo); }, throws<UsageError>("not both"));
    EXPECT_THAT([&] { size_after("resize:mix=0.5", photo); }, throws<UsageError>("no setting 'mix'"));
}

} // namespace
} // namespace lorikeet::test
