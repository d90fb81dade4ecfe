// What a mask does to steps.

#include "engine/bench/workloads.hpp"
#include "engine/recipe/masks/mask_view.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

using recipe::Recipe;
using recipe::Step;

LORIKEET_ON_BOTH_BACKENDS(Masking);

Image in_floats(const Image& image, const Recipe& steps, Backend backend) {
    return run(image, steps, backend, {.depth = Depth::f32, .precision = nn::Precision::fp32});
}

Image blended(const Image& input, const Image& result, const Image& weights) {
    return paint(input.size(), Depth::f32, [&](int x, int y) {
        Color color = pixel(input, x, y);
        for (std::size_t c = 0; c < 4; ++c) {
            color.at(c) += pixel(weights, x, y)[0] * (pixel(result, x, y).at(c) - color.at(c));
        }
        return color;
    });
}

TEST_P(Masking, EveryStepThatKeepsTheSizeFollowsTheContract) {
    const recipe::MaskPtr mask = recipe::linked_mask(typed_masks({"m=radial:radius=0.4", "m=luminance:low=0.7"}), "m");
    const Image image = random_image({48, 36}, Depth::u8, true, 3);
    const Image weights = in_floats(image, recipe::showing_mask({}, mask), GetParam());
    for (const filters::Filter& filter : filters::registry()) {
        Step step = example_with_file(filter);
        if (!step.takes_mask()) {
            EXPECT_THAT([&] { step.set_typed("mask=m"); }, throws<UsageError>("takes a mask"));
            continue;
        }
        const Image everywhere = in_floats(image, {step}, GetParam());
        step.set_masking({"m", mask});
        EXPECT_TRUE(are_close(in_floats(image, {step}, GetParam()), blended(image, everywhere, weights), 0.1))
            << filter.name;
    }
}

TEST_P(Masking, AGroupIsBlendedOnceAndSingleStepsOneByOne) {
    const Steps mask{"m=luminance:low=0.5,softness=0.4"};
    const Image image = random_image({60, 40}, Depth::u8, false, 4);
    const Image weights =
        in_floats(image, recipe::showing_mask({}, recipe::linked_mask(typed_masks(mask), "m")), GetParam());
    for (const std::string second : {"blur:sigma=2", "auto-levels:clip=0", "denoise:sigma=9"}) {
        EXPECT_TRUE(
            are_close(in_floats(image, recipe({"invert:mask=m", second + ",mask=m,grouped=true"}, mask), GetParam()),
                      blended(image, in_floats(image, recipe({"invert", second}), GetParam()), weights), 0.1))
            << second;
        // The mask keeps looking at the picture from before its first step.
        const Image first = in_floats(image, recipe({"invert:mask=m"}, mask), GetParam());
        EXPECT_TRUE(are_close(in_floats(image, recipe({"invert:mask=m", second + ",mask=m"}, mask), GetParam()),
                              blended(first, in_floats(first, recipe({second}), GetParam()), weights), 0.1))
            << second;
    }
}

TEST_P(Masking, MasksAndSpotsStayOnTheirSubjectInAnyOrder) {
    const Folder folder;
    const Image ramp = paint({30, 20}, Depth::u16, [](int x, int y) { return Color{x / 30.0, y / 20.0, 0.5, 1}; });
    const Image photo = run(ramp, Steps{"resize:scale=8"}, Backend::cpu);
    const Steps masks{"m=radial:x=0.6,y=0.4,aspect=2,degrees=20,softness=1", "m=linear:x1=0.1,x2=0.4,mix=0.5",
                      "m=brush:points=0.3 0.7 0.7 0.6,radius=0.15,softness=1,combine=subtract",
                      "m=image:combine=intersect,file=" + folder.save("ramp.png", ramp)};
    std::mt19937 random(5);
    Steps geometry{"crop:x=14,y=9,aspect=1.2",
                   "flip",
                   "rotate",
                   "perspective:vertical=8,horizontal=-5",
                   "lens:profile=false,distortion=0.5",
                   "rotate:degrees=11,crop=true",
                   "resize:width=190,height=130,keep-aspect=false"};
    for (int round = 0; round < 6; ++round) {
        std::ranges::shuffle(geometry, random);
        // A spot that comes after a bend stays round, so it is small enough for the bend not to show across it.
        const std::string local =
            round % 2 == 0 ? "invert:mask=m" : "heal:spots=0.5 0.5 0.02,sources=0.6 0.55,mode=clone,softness=1";
        Steps first = geometry;
        Steps later = geometry;
        first.insert(first.begin(), local);
        later.insert(later.end() - round / 2, local);
        const Image expected = run(photo, recipe(first, masks), GetParam());
        EXPECT_FALSE(are_close(expected, run(photo, geometry, GetParam()), 15));
        EXPECT_TRUE(are_close(run(photo, recipe(later, masks), GetParam()), expected, 2))
            << testing::PrintToString(later);
    }
}

TEST_P(Masking, ANetworkRunsOnlyWhereItsMaskIsNotZero) {
    // It fails on black, whose logarithm is not finite.
    GraphWriter g({1, 3, -1, -1});
    Step step = model_step(g.finish(g.node("Neg", {g.node("Log", {GraphWriter::input})})));
    const Image image =
        paint({3100, 200}, Depth::u8, [](int x, int /*y*/) { return x < 1500 ? rgb(128, 128, 128) : rgb(0, 0, 0); });
    EXPECT_THROW(run(image, {step}, GetParam()), nn::NotFinite);
    step.set_masking({"m", recipe::linked_mask(typed_masks({"m=radial:x=0.1,radius=0.02"}), "m")});
    for (const bool cached : {false, true}) {
        const Image result = run(image, {step, Step::parse("flip")}, GetParam(), {.cached = cached});
        EXPECT_NEAR(pixel(result, 3100 - 310, 100)[0], std::log(255.0 / 128), 0.004);
        EXPECT_TRUE(are_close(result.part({0, 0, 2700, 200}),
                              run(image, Steps{"flip"}, GetParam()).part({0, 0, 2700, 200}), 0));
    }
}

TEST_P(Masking, StreamsInStripsAsItRendersWhole) {
    const io::Picture picture{bench::test_pattern({700, 1600})};
    const Recipe steps =
        recipe({"crop:x=9", "blur:sigma=2,mask=a", "invert:mask=b"},
               {"a=brush:points=0.1 0.1 0.9 0.8,radius=0.1", "b=linear", "b=luminance:combine=intersect"});
    const render::RenderedStream streamed =
        engine().stream(io::StreamedPicture::of(picture), steps, {.backend = GetParam()});
    EXPECT_TRUE(are_close(streamed.picture.whole().pixels, run(picture.pixels, steps, GetParam()), 0));
}

TEST_P(Masking, StrokesThatArePaintedOneByOneGiveTheSamePixels) {
    const Image image = solid(rgb(0, 0, 0), {150, 100}, Depth::u16);
    recipe::Masks masks = typed_masks({"m=brush:points=0.5 0.5"});
    std::vector<filters::Stroke>& strokes = masks.front().parts.front().strokes;
    std::mt19937 random(6);
    const auto share = [&] { return std::uniform_real_distribution(0.0, 1.0)(random); };
    for (int change = 0; change < 60; ++change) {
        const filters::Dab dab{{share(), share()}, share()};
        if (const double choice = share(); choice < 0.5) {
            std::vector<filters::Dab> longer = strokes.back().dabs();
            longer.back() = choice < 0.2 ? dab : longer.back();
            longer.push_back(dab);
            strokes.back() = {strokes.back().brush(), longer};
        } else if (choice < 0.9 || strokes.size() == 1) {
            strokes.insert(strokes.end(), choice < 0.6 ? 2 : 1,
                           {{0.1 * share() + 0.01, share(), share(), share() < 0.3}, {dab}});
        } else {
            strokes.pop_back();
        }
        Recipe steps{Step::parse("invert:mask=m")};
        recipe::bind_masks(steps, masks);
        ASSERT_TRUE(are_close(run(image, steps, GetParam(), {.cached = true}), run(image, steps, GetParam()), 0))
            << change;
    }
}

TEST(Draft, ReusesStatisticsButNeverSpoilsTheCache) {
    const io::Picture picture{bench::test_pattern({300, 200})};
    Recipe steps = recipe({"exposure:stops=-1", "auto-levels", "blur:sigma=30", "hue"});
    render::Request request{.cached = true, .edited = 3, .allows_draft = true, .backend = Backend::cpu};
    EXPECT_FALSE(engine().render(picture, steps, request).is_draft);
    steps.front().set("stops", -3.0);
    EXPECT_TRUE(engine().render(picture, steps, request).is_draft);
    request.allows_draft = false;
    EXPECT_TRUE(are_close(engine().render(picture, steps, request).picture.pixels,
                          run(picture.pixels, steps, Backend::cpu), 0));
}

} // namespace
} // namespace lorikeet::test
