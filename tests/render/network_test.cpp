// The `model` step: what surrounds a network, with networks so small that the answer can be worked out by hand.

#include "tests/support/files.hpp"
#include "tests/support/models.hpp"
#include "tests/support/rendering.hpp"

#include <cmath>

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

LORIKEET_ON_BOTH_BACKENDS(Network);

nn::Shape any_color() {
    return {1, 3, -1, -1};
}

nn::Shape any_grey() {
    return {1, 1, -1, -1};
}

/// Adds a number to each channel.
nn::Graph adding(const nn::Shape& input, const nn::Shape& shape, std::vector<float> values) {
    GraphWriter g(input);
    return g.finish(g.node("Add", {GraphWriter::input, g.constant(nn::Tensor::of_reals(shape, std::move(values)))}));
}

nn::Graph multiplying(const nn::Shape& input, float factor) {
    GraphWriter g(input);
    return g.finish(g.node("Mul", {GraphWriter::input, g.constant(nn::Tensor::of_reals({}, {factor}))}));
}

nn::Graph doubling(const nn::Shape& input) {
    GraphWriter g(input);
    return g.finish(g.enlarge(GraphWriter::input, 2));
}

/// Its mask is the green channel.
nn::Graph masking() {
    GraphWriter g({1, 3, 16, 16});
    return g.finish(g.node("Conv", {GraphWriter::input, g.constant(nn::Tensor::of_reals({1, 3, 1, 1}, {0, 1, 0}))}));
}

Image made_of(Color color, const nn::Graph& graph, const std::string& settings, Backend backend) {
    return run(solid(color, {5, 3}), {model_step(graph, settings)}, backend, {.precision = nn::Precision::fp32});
}

testing::AssertionResult is_all(const Image& image, Color color) {
    return are_close(image, solid(color, image.size()), 0);
}

TEST_P(Network, GetsTheRangeOrderAndLayoutThatItExpects) {
    const auto made = [](const nn::Graph& graph, const std::string& settings) {
        return made_of(rgb(100, 110, 120), graph, settings, GetParam());
    };
    const nn::Graph planar = adding(any_color(), {3, 1, 1}, {1, 2, 3});
    EXPECT_TRUE(is_all(made(planar, "range=255"), rgb(101, 112, 123)));
    EXPECT_TRUE(is_all(made(planar, "range=255,color=bgr"), rgb(103, 112, 121)));
    EXPECT_TRUE(is_all(made(planar, "range=255,mean=7,deviation=10 20 30"), rgb(110, 150, 210)));
    EXPECT_TRUE(is_all(made(planar, "range=255,mean=50 60 70,output-range=0 255"), rgb(51, 52, 53)));
    EXPECT_TRUE(is_all(made(planar, "range=255,deviation=10,mix=0.5"), rgb(105, 120, 135)));
    EXPECT_TRUE(is_all(made(adding({1, -1, -1, 3}, {3}, {1, 2, 3}), "range=255"), rgb(101, 112, 123)));
    EXPECT_TRUE(is_all(made(adding({3, -1, -1}, {3, 1, 1}, {1, 2, 3}), "range=255"), rgb(101, 112, 123)));
}

TEST_P(Network, ForGreyChangesTheLumaOrEachColour) {
    const auto made = [](const std::string& settings) {
        return made_of(rgb(200, 100, 50), multiplying(any_grey(), 0.1F), settings, GetParam());
    };
    // The luma is 124.2.
    EXPECT_TRUE(is_all(made("output=subtract"), rgb(188, 88, 38)));
    EXPECT_TRUE(is_all(made("output=add"), rgb(212, 112, 62)));
    EXPECT_TRUE(is_all(made("output=subtract,color=each"), rgb(180, 90, 45)));
    EXPECT_TRUE(is_all(made("color=each"), rgb(20, 10, 5)));
}

TEST_P(Network, EnlargesSixteenBitsAndAlpha) {
    const Image opaque = random_image({23, 17}, Depth::u16, false, 1);
    const auto with_alpha = [&](int x, int y, double alpha) {
        Color color = pixel(opaque, x, y);
        return color[3] = alpha, color;
    };
    const Image source =
        paint(opaque.size(), Depth::u16, [&](int x, int y) { return with_alpha(x, y, x < 12 ? 0.25 : 1); });
    const Image result = run(source, {model_step(doubling(any_color()))}, GetParam());
    ASSERT_EQ(result.size(), (Size{46, 34}));
    EXPECT_EQ(result.depth(), Depth::u16);
    // Alpha is smooth across its edge, at x = 24.
    const auto alpha = [&](int x, int y) {
        const double away_from_edge = x < 24 ? 0.25 : 1;
        return std::abs(x - 24) <= 3 ? pixel(result, x, y)[3] : away_from_edge;
    };
    EXPECT_TRUE(are_close(
        result, paint(result.size(), Depth::u16, [&](int x, int y) { return with_alpha(x / 2, y / 2, alpha(x, y)); }),
        0.005));
    EXPECT_NEAR(pixel(result, 23, 5)[3] + pixel(result, 24, 5)[3], 1.25, 0.001);
}

TEST_P(Network, ForLumaEnlargesTheChromaToo) {
    const Image result = made_of(rgb(200, 100, 50), doubling(any_grey()), "", GetParam());
    EXPECT_TRUE(are_close(result, solid(rgb(200, 100, 50), {10, 6}), 0));
}

TEST_P(Network, MakesAMaskOfTheWholePicture) {
    const Image source =
        paint({300, 40}, Depth::u8, [](int x, int) { return x < 150 ? rgb(9, 51, 200) : rgb(9, 255, 200, 255); });
    const Image cut_out = run(source, {model_step(masking())}, GetParam());
    EXPECT_TRUE(is_all(cut_out.part({0, 0, 110, 40}), rgb(9, 51, 200, 51)));
    EXPECT_TRUE(is_all(cut_out.part({190, 0, 110, 40}), rgb(9, 255, 200)));
    EXPECT_TRUE(is_all(made_of(rgb(9, 51, 200), masking(), "output=mask-image", GetParam()), rgb(51, 51, 51)));
}

TEST_P(Network, RunsAmongOtherStepsAndInAPreview) {
    const Image source = random_image({40, 30}, Depth::u8, false, 2);
    const recipe::Recipe steps{recipe::Step::parse("invert"), model_step(doubling(any_color())),
                               recipe::Step::parse("blur:sigma=2"), model_step(multiplying(any_color(), 0.5F))};
    const Image doubled = paint({80, 60}, Depth::f32, [&](int x, int y) {
        const Color c = pixel(source, x / 2, y / 2);
        return Color{(1 - c[0]) / 2, (1 - c[1]) / 2, (1 - c[2]) / 2, 1};
    });
    const Image expected = run(doubled, Steps{"blur:sigma=2"}, Backend::cpu);
    EXPECT_TRUE(are_close(run(source, steps, GetParam()), expected, 1));
    const Rect region{31, 7, 20, 21};
    const recipe::Recipe first_three(steps.begin(), steps.end() - 1);
    EXPECT_TRUE(are_close(run(source, first_three, GetParam(), {.region = region}),
                          run(source, first_three, GetParam()).part(region), 1));
    EXPECT_TRUE(are_close(run(source, steps, GetParam(), {.scale = 0.25}),
                          run(expected, Steps{}, Backend::cpu, {.scale = 0.25}), 1));
    EXPECT_EQ(render::output_size(steps, source.size()), expected.size());
}

TEST_P(Network, ThatMakesNoNumberFailsRatherThanPaintBlack) {
    GraphWriter g(any_color());
    const nn::Graph graph = g.finish(g.node("Sqrt", {g.node("Neg", {GraphWriter::input})}));
    EXPECT_THAT([&] { made_of(rgb(9, 9, 9), graph, "", GetParam()); }, throws<Error>("not a number"));
}

TEST(NetworkInFp16, IsRunAgainInFp32IfItOverflows) {
    if (!engine().scheduler().device().features().half_storage) {
        GTEST_SKIP() << "this device has no fp16";
    }
    // 200 / 255 times 1e5 is past the largest fp16 number.
    GraphWriter g(any_color());
    const auto uniform = [&](const std::string& x, std::int64_t outputs, std::int64_t inputs, float weight) {
        return g.node("Conv", {x, g.random({outputs, inputs, 3, 3}, weight / 9, weight / 9)},
                      {{"pads", Integers(4, 1)}});
    };
    const nn::Graph graph =
        g.finish(uniform(g.node("Relu", {uniform(GraphWriter::input, 16, 3, 1e5F / 3)}), 3, 16, 1e-5F / 16));
    const auto made = [&](double level) {
        return engine().render({solid(rgb(level, level, level), {9, 9})}, {model_step(graph)},
                               {.precision = nn::Precision::fp16});
    };
    const Rect inside{2, 2, 5, 5};
    const render::Rendered bright = made(200);
    EXPECT_TRUE(is_all(bright.picture.pixels.part(inside), rgb(200, 200, 200)));
    EXPECT_THAT(bright.warnings, ElementsAre(HasSubstr("again in fp32")));
    EXPECT_FALSE(bright.used_fp16);

    const render::Rendered dark = made(20);
    EXPECT_TRUE(are_close(dark.picture.pixels.part(inside), solid(rgb(20, 20, 20), inside.size()), 2));
    EXPECT_TRUE(dark.used_fp16 && dark.warnings.empty());
}

TEST(NetworkSettings, ThatDoNotSuitItAreRefusedBeforeAnyWork) {
    const auto refused = [](const nn::Graph& graph, const std::string& settings, const std::string& message) {
        EXPECT_THAT([&] { model_step(graph, settings); }, throws<Error>(message)) << settings;
    };
    refused(doubling(any_color()), "mean=1 2", "each of the network's 3");
    refused(doubling(any_color()), "color=each", "takes colour");
    refused(doubling(any_grey()), "color=bgr", "takes grey");
    refused(doubling(any_color()), "output-range=1 1", "two different numbers");
    refused(multiplying({1, 77}, 2), "", "not one grey, RGB or RGBA");
}

Image through(const Image& image, const nn::Graph& graph, Backend backend, const std::string& settings = "") {
    return run(image, recipe::Recipe{model_step(graph, settings)}, backend);
}

TEST_P(Network, OfBytesNeedsNoRange) {
    GraphWriter g(any_color());
    nn::Graph graph = g.finish(g.node("Sub", {g.constant(nn::Tensor::of_integers({255})), GraphWriter::input}));
    graph.inputs.front().encoding = nn::Encoding::u8;
    graph.output_encodings = {nn::Encoding::u8};
    EXPECT_TRUE(
        are_close(through(solid(rgb(10, 100, 255), {8, 8}), graph, GetParam()), solid(rgb(245, 155, 0), {8, 8}), 0));
}

TEST_P(Network, OfFourChannelsWorksOnAlphaToo) {
    const nn::Graph graph = adding({1, 4, -1, -1}, {4, 1, 1}, {0.2F, 0, 0, -0.2F});
    EXPECT_TRUE(
        are_close(through(solid(rgb(10, 20, 30), {8, 8}), graph, GetParam()), solid(rgb(61, 20, 30, 204), {8, 8}), 0));
    EXPECT_TRUE(are_close(through(solid(rgb(10, 20, 30, 100), {8, 8}), graph, GetParam(), "color=bgr"),
                          solid(rgb(10, 20, 81, 49), {8, 8}), 0));
    EXPECT_TRUE(are_close(through(solid(rgb(10, 20, 30, 100), {8, 8}), doubling({1, 4, -1, -1}), GetParam()),
                          solid(rgb(10, 20, 30, 100), {16, 16}), 0));
}

TEST_P(Network, ThatMakesLogitsGetsASigmoid) {
    const auto masking_by = [](std::vector<float> weights) {
        GraphWriter g({1, 3, 16, 16});
        const nn::Shape shape{std::ssize(weights) / 3, 3, 1, 1};
        return g.finish(
            g.node("Conv", {GraphWriter::input, g.constant(nn::Tensor::of_reals(shape, std::move(weights)))}));
    };
    const auto alpha = [](const nn::Graph& graph, const std::string& settings = "") {
        return pixel(through(solid(rgb(51, 102, 0), {8, 8}), graph, GetParam(), settings))[3];
    };
    // The sigmoids of -1 and of 0.4.
    EXPECT_NEAR(alpha(masking_by({5, -5, 0})), 0.2689, 0.003);
    EXPECT_NEAR(alpha(masking_by({0, 5, 0, 5, 0, 0})), 0.2689, 0.003);
    EXPECT_NEAR(alpha(masking(), "logits=yes"), 0.5987, 0.003);
    EXPECT_EQ(alpha(masking_by({5, -5, 0}), "logits=no"), 0);
}

TEST_P(Network, OfANewerOpsetRunsWithAWarning) {
    nn::Graph graph = multiplying(any_color(), 1);
    graph.opset = 99;
    EXPECT_THAT(engine().render({solid(rgb(1, 2, 3), {8, 8})}, {model_step(graph)}, {.backend = GetParam()}).warnings,
                ElementsAre(HasSubstr("opset 99")));
}

} // namespace
} // namespace lorikeet::test
