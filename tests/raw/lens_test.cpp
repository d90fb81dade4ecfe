#include "engine/core/image/srgb.hpp"
#include "engine/filters/warps/viewpoint.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <lensfun.h>

#include <numbers>

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

LORIKEET_ON_BOTH_BACKENDS(Lens);

constexpr const char* kit_lens = "EF-S18-55mm f/3.5-5.6 IS";

/// Each pixel has its own x, or y, over 4000.
Image ruler(Size size, bool is_across) {
    return paint(size, Depth::f32, [=](int x, int y) {
        const double level = (is_across ? x : y) / 4000.0;
        return Color{level, level, level, 1};
    });
}

io::Picture taken(const Image& pixels, const std::string& lens, double f_number) {
    return {.pixels = pixels,
            .optics = std::make_shared<const io::Optics>(io::Optics{"Canon", "Canon EOS 550D", lens, 18, f_number})};
}

class Reference {
public:
    Reference(Size size, int corrections) {
        database_.Load();
        const lfLens** const found = database_.FindLenses(nullptr, "Canon", "Canon EF-S 18-55mm f/3.5-5.6 IS");
        const lfLens* const lens = *found;
        lf_free(static_cast<void*>(found));
        modifier = std::make_unique<lfModifier>(lens, 1.613, size.width, size.height);
        modifier->Initialize(lens, LF_PF_F32, 18, 3.5, 1000, 1, LF_RECTILINEAR, corrections, false);
    }

private:
    lfDatabase database_;

public:
    std::unique_ptr<lfModifier> modifier;
};

TEST_P(Lens, TakesEachColourFromWhereLensfunDoes) {
    constexpr Size size{1500, 1000};
    const Reference reference(size, LF_MODIFY_DISTORTION | LF_MODIFY_TCA);
    double largest_step = 0;
    for (const std::size_t axis : {0U, 1U}) {
        const Image result = engine()
                                 .render(taken(ruler(size, axis == 0), kit_lens, 0), recipe({"lens:crop=false"}),
                                         {.backend = GetParam()})
                                 .picture.pixels;
        for (int i = 0; i < 2000; ++i) {
            const std::array at{30 + i * 37 % 1440, 30 + i * 101 % 940};
            std::array<float, 6> seen{};
            ASSERT_TRUE(
                reference.modifier->ApplySubpixelGeometryDistortion(float(at[0]), float(at[1]), 1, 1, seen.data()));
            for (std::size_t color = 0; color < 3; ++color) {
                ASSERT_NEAR(4000 * pixel(result, at[0], at[1]).at(color), seen.at(2 * color + axis), 0.1)
                    << at[0] << " " << at[1];
            }
            largest_step = std::max<double>(largest_step, std::abs(seen.at(axis) - float(at.at(axis))));
        }
    }
    EXPECT_GT(largest_step, 5);
}

TEST_P(Lens, BrightensCornersAsLensfunDoes) {
    constexpr Size size{300, 200};
    const Reference reference(size, LF_MODIFY_DISTORTION | LF_MODIFY_VIGNETTING);
    const Image result = engine()
                             .render(taken(solid({0.4, 0.4, 0.4, 1}, size, Depth::f32), kit_lens, 3.5),
                                     recipe({"lens:crop=false"}), {.backend = GetParam()})
                             .picture.pixels;
    std::array<float, 2> seen{};
    reference.modifier->ApplyGeometryDistortion(20, 20, 1, 1, seen.data());
    alignas(16) std::array<float, 4> gain{1, 1, 1, 1};
    ASSERT_TRUE(reference.modifier->ApplyColorModification(gain.data(), seen[0], seen[1], 1, 1,
                                                           LF_CR_4(RED, GREEN, BLUE, UNKNOWN), 16));
    EXPECT_GT(gain[1], 1.2);
    EXPECT_NEAR(pixel(result, 20, 20)[1], linear_to_srgb(gain[1] * srgb_to_linear(0.4)), 0.002);
}

TEST_P(Lens, BrightensCornersWithoutClippingThem) {
    const auto corner = [](double level) {
        return pixel(apply(solid({level, level, level, 1}, {60, 40}, Depth::f32), "lens:profile=false,vignetting=2"), 0,
                     0)[1];
    };
    EXPECT_NEAR(corner(1), 1, 0.001);
    EXPECT_LT(corner(0.7), corner(0.8) - 0.004);
    EXPECT_GT(corner(0.7), 0.9);
}

TEST_P(Lens, SaysWhenItIsUnknownAndReadsTheExif) {
    const Folder folder;
    const std::string photo = folder.save("a.jpg", random_image({90, 60}, Depth::u8, false, 1));
    const auto told = [&](const std::string& step) {
        return cli({"apply", photo, "-o", folder / "b.png", "--overwrite", "-f", step, "--device",
                    testing::PrintToString(GetParam())})
            .err;
    };
    EXPECT_THAT(told("lens"), HasSubstr("does not say what camera"));
    EXPECT_TRUE(are_close(load(folder / "b.png"), load(photo), 0));
    output_of(
        {"exiftool", "-Make=Canon", "-Model=Canon EOS 550D", "-LensModel=Bottle 18mm f/9", "-FocalLength=18", photo});
    EXPECT_THAT(told("lens"), HasSubstr("the lens 'Bottle 18mm f/9' is unknown"));
    EXPECT_THAT(told(std::string("lens:name=") + kit_lens), testing::Not(HasSubstr("lens:")));
    EXPECT_FALSE(are_close(load(folder / "b.png"), load(photo), 9));
}

TEST_P(Lens, AndPerspectiveMapPointsBothWays) {
    constexpr Size size{600, 400};
    for (const char* const step :
         {"lens:distortion=0.6", "lens:distortion=-1,crop=false", "perspective:vertical=20,horizontal=-12,degrees=4"}) {
        const recipe::Recipe steps = recipe({"crop:x=20", step, "flip"});
        const filters::Placement placement = render::placement_after(steps, taken(ruler(size, true), kit_lens, 0));
        const auto read = [&](bool is_across) {
            return 4000 * pixel(engine()
                                    .render(taken(ruler(size, is_across), kit_lens, 0), steps, {.backend = GetParam()})
                                    .picture.pixels,
                                110, 90)[1] +
                   0.5;
        };
        const Point original{read(true), read(false)};
        EXPECT_LT((placement.sides_at({110.5, 90.5}) * size.width - original).length(), 0.05) << step;
        EXPECT_LT((placement.place_of(original * (1.0 / size.width)) - Point{110.5, 90.5}).length(), 0.05) << step;
    }
}

TEST(Perspective, FindsTheTiltOfACameraFromTwoUprights) {
    // Two poles, 10 m away and 3 m to each side, through a pinhole of 28 mm that looks up by 15 degrees.
    const auto seen = [](double right, double height) {
        const double tilt = 15 * std::numbers::pi / 180;
        const double depth = 10 * std::cos(tilt) + height * std::sin(tilt);
        return Point{1800 + 2800 * right / depth,
                     1200 - 2800 * (height * std::cos(tilt) - 10 * std::sin(tilt)) / depth};
    };
    const std::array<filters::Viewpoint::Line, 2> poles{{{seen(-3, 0), seen(-3, 5)}, {seen(3, 0), seen(3, 5)}}};
    const filters::Viewpoint found = filters::Viewpoint::straightening(poles, {3600, 2400});
    EXPECT_THAT((std::array{found.up, found.across, found.clockwise}),
                ElementsAre(testing::DoubleNear(15, 0.05), testing::DoubleNear(0, 0.05), testing::DoubleNear(0, 0.05)));
}

} // namespace
} // namespace lorikeet::test
