// Each kind of mask against a formula in double precision, as docs/masks.md states it.

#include "engine/recipe/masks/mask_view.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"
#include "tests/support/rendering.hpp"

#include <numbers>

namespace lorikeet::test {
namespace {

constexpr Size size{200, 120};
/// Of a pixel's middle, in pixels.
using Formula = std::function<double(double x, double y)>;

/// 1 up to `from`, 0 from `to`.
double fall(double from, double to, double at) {
    const double t = std::clamp((at - from) / (to - from), 0.0, 1.0);
    return 1 - (3 * t * t - 2 * t * t * t);
}

double soft_disc(double x, double y, double middle_x) {
    return fall(20, 40, std::hypot(x - middle_x, y - 60));
}

class Kinds : public OnBackend {
protected:
    /// Of the mask `m`.
    [[nodiscard]] static Image weights(const Image& photo, const Steps& parts) {
        return run(photo, recipe::showing_mask({}, recipe::linked_mask(typed_masks(parts), "m")), GetParam(),
                   {.depth = Depth::f32, .precision = nn::Precision::fp32});
    }

    [[nodiscard]] testing::AssertionResult follows(const Steps& parts, const Formula& formula,
                                                   double levels = 0.05) const {
        const Image expected = paint(size, Depth::f32, [&](int x, int y) {
            const double weight = formula(x + 0.5, y + 0.5);
            return Color{weight, weight, weight, 1};
        });
        return are_close(weights(photo, parts), expected, levels);
    }

    [[nodiscard]] Color color_at(double x, double y) const { return pixel(photo, int(x), int(y)); }

    Image photo = random_image(size, Depth::u8, true, 1);
    Folder folder;
};
INSTANTIATE_TEST_SUITE_P(, Kinds, testing::Values(Backend::cpu, Backend::gpu), testing::PrintToStringParamName());

TEST_P(Kinds, LinearIsSquareToItsLineInPixels) {
    EXPECT_TRUE(follows({"m=linear:x1=0.2,y1=0.25,x2=0.5,y2=0.75"}, [](double x, double y) {
        return fall(0, 1, ((x - 40) * 60 + (y - 30) * 60) / (2 * 60 * 60));
    }));
}

TEST_P(Kinds, RadialIsRoundOrATurnedEllipse) {
    EXPECT_TRUE(follows({"m=radial:x=0.3,radius=0.2"}, [](double x, double y) { return soft_disc(x, y, 60); }));
    EXPECT_TRUE(follows({"m=radial:radius=0.4,aspect=4,degrees=30,softness=0.25"}, [](double x, double y) {
        const double angle = std::atan2(y - 60, x - 100) - std::numbers::pi / 6;
        return fall(0.75, 1, std::hypot(x - 100, y - 60) * std::hypot(std::cos(angle) / 80, std::sin(angle) / 20));
    }));
}

TEST_P(Kinds, BrushPaintsWithFlowAndPressureAndErases) {
    const auto along_row = [](double x, double y) {
        return fall(5, 10, std::hypot(x - std::clamp(x, 40.0, 160.0), y - 60));
    };
    // More points on the same line add no paint.
    EXPECT_TRUE(follows({"m=brush:points=0.2 0.5 0.21 0.5 0.5 0.5 0.8 0.5,radius=0.05,flow=0.5"},
                        [&](double x, double y) { return 0.5 * along_row(x, y); }));
    EXPECT_TRUE(follows({"m=brush:points=0.2 0.5 0.8 0.5,pressures=0 1,radius=0.05"},
                        [&](double x, double y) { return along_row(x, y) * std::clamp((x - 40) / 120, 0.0, 1.0); }));
    EXPECT_TRUE(
        follows({"m=brush:points=0.2 0.5 0.8 0.5,radius=0.05,flow=0.5", "m=brush:points=0.5 0.5,radius=0.2,flow=0.6",
                 "m=brush:points=0 0 1 1,radius=0.04,softness=1,erase"},
                [&](double x, double y) {
                    const double painted = 1 - (1 - 0.5 * along_row(x, y)) * (1 - 0.6 * soft_disc(x, y, 100));
                    return painted * (1 - fall(0, 8, std::abs(120 * x - 200 * y) / std::hypot(200, 120)));
                }));
}

TEST_P(Kinds, LuminanceAndColorLookAtThePixels) {
    const auto luma = [](const Color& c) { return 0.2126 * c[0] + 0.7152 * c[1] + 0.0722 * c[2]; };
    EXPECT_TRUE(follows({"m=luminance:low=0.4,high=0.5,softness=0.2"},
                        [&](double x, double y) { return fall(0.05, 0.25, std::abs(luma(color_at(x, y)) - 0.45)); }));
    EXPECT_TRUE(follows({"m=colour:color=0.5 0.4 0.3,tolerance=0.1,softness=0.3"}, [&](double x, double y) {
        const Color own = color_at(x, y);
        const Color apart{own[0] - 0.5, own[1] - 0.4, own[2] - 0.3};
        return fall(0.1, 0.4, std::hypot(luma(apart) / 2, apart[0] - luma(apart), apart[2] - luma(apart)));
    }));
}

TEST_P(Kinds, ImageIsStretchedOverThePhoto) {
    const auto ramp = [](Size own, bool in_alpha) {
        return paint(own, Depth::u16, [=](int x, int /*y*/) {
            const double level = (x + 0.5) / own.width;
            return in_alpha ? Color{0, 0, 0, level} : Color{level, level, level, 1};
        });
    };
    EXPECT_TRUE(follows({"m=image:file=" + folder.save("small.png", ramp({10, 3}, false))},
                        [](double x, double /*y*/) { return std::clamp(x / 200, 0.05, 0.95); }));
    EXPECT_TRUE(follows(
        {"m=image:file=" + folder.save("large.png", ramp({900, 700}, true))},
        [](double x, double /*y*/) { return x / 200; }, 0.2));
}

TEST_P(Kinds, ModelTakesOneMaskOrAClassOfMany) {
    photo = paint(size, Depth::u16, [](int x, int y) { return Color{0.3 + x / 800.0, 0.5, 0.3 + y / 800.0, 1}; });
    GraphWriter many({1, 3, 64, 64});
    const std::string negated = many.node("Neg", {GraphWriter::input});
    const std::string classes = folder.write(
        "classes.onnx",
        to_onnx(many.finish(many.node("Concat", {GraphWriter::input, negated}, {{"axis", std::int64_t{1}}}))));
    const auto softmax = [&](double x, double y, std::size_t channel) {
        const Color c = color_at(x, y);
        return std::exp(c.at(channel)) / (2 * (std::cosh(c[0]) + std::cosh(c[1]) + std::cosh(c[2])));
    };
    EXPECT_TRUE(
        follows({"m=model:class=2,file=" + classes}, [&](double x, double y) { return softmax(x, y, 2); }, 0.3));
    EXPECT_TRUE(follows({"m=model:file=" + classes}, [&](double x, double y) { return 1 - softmax(x, y, 0); }, 0.3));
    EXPECT_THAT([&] { recipe({"model:file=" + classes}); }, throws<UsageError>("use it as a mask"));
    GraphWriter one({1, 3, 64, 64});
    const std::string mean = folder.write(
        "mean.onnx", to_onnx(one.finish(one.node("ReduceMean", {GraphWriter::input}, {{"axes", Integers{1}}}))));
    EXPECT_TRUE(follows(
        {"m=model:file=" + mean}, [&](double x, double y) { return (color_at(x, y)[0] + 0.5 + color_at(x, y)[2]) / 3; },
        0.4));
}

TEST_P(Kinds, PartsAddSubtractIntersectAndInvert) {
    const std::string left = "m=radial:x=0.4,radius=0.2";
    const std::string right = "=radial:x=0.6,radius=0.2";
    const auto both = [](const std::function<double(double, double)>& join) {
        return [=](double x, double y) { return join(soft_disc(x, y, 80), soft_disc(x, y, 120)); };
    };
    EXPECT_TRUE(follows({left, "m" + right}, both([](double a, double b) { return 1 - (1 - a) * (1 - b); })));
    EXPECT_TRUE(
        follows({left, "m" + right + ",combine=subtract"}, both([](double a, double b) { return a * (1 - b); })));
    EXPECT_TRUE(follows({left + ",invert", "m" + right + ",combine=intersect,mix=0.5"},
                        both([](double a, double b) { return (1 - a) * b / 2; })));
    EXPECT_TRUE(follows({left + ",combine=subtract"}, both([](double a, double /*b*/) { return 1 - a; })));
    EXPECT_TRUE(follows({left, "m=mask:name=other,combine=intersect,invert=true", "other" + right},
                        both([](double a, double b) { return a * (1 - b); })));
    EXPECT_TRUE(follows({left, "m=brush:points=0.6 0.5,radius=0.2,erase=true"},
                        both([](double a, double b) { return a * (1 - b); })));
}

TEST_P(Kinds, RefineSnapsToAnEdgeOfEqualLuma) {
    constexpr Size large{1000, 300};
    const Image grain = random_image(large, Depth::u8, false, 2);
    const Image scene = paint(large, Depth::u8, [&](int x, int y) {
        const double noise = pixel(grain, x, y)[0] / 50;
        return x < 500 ? Color{0.8 + noise, 0.3, 0.3, 1} : Color{0.2, 0.48 + noise, 0.3, 1};
    });
    // The rough edge is four pixels too far to the right.
    const Image snapped = weights(scene, {"m=linear:x1=0.503,x2=0.505,y1=0.5,y2=0.5,refine=true"});
    for (const int x : {0, 480, 498, 499}) {
        EXPECT_GT(pixel(snapped, x, 150)[0], 0.97) << x;
    }
    for (const int x : {500, 501, 502, 520, 999}) {
        EXPECT_LT(pixel(snapped, x, 150)[0], 0.1) << x;
    }
}

} // namespace
} // namespace lorikeet::test
