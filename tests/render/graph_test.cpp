#include "engine/bench/workloads.hpp"
#include "engine/core/text/text.hpp"
#include "engine/render/plan.hpp"
#include "tests/support/files.hpp"
#include "tests/support/models.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

using recipe::Recipe;
using recipe::Step;
using testing::ElementsAre;

/// A seeded photo and recipe, with a step of each kind in any order.
class RandomGraph : public testing::TestWithParam<unsigned> {
protected:
    RandomGraph() : image(random_image({70 + below(60), 50 + below(60)}, Depth(below(3)), below(3) == 0, GetParam())) {
        for (int kind = 0; kind < 5; ++kind) {
            for (int count = below(3); count > 0; --count) {
                steps.insert(steps.begin() + below(int(steps.size()) + 1), step_of(kind));
            }
        }
        add_masks();
        size = render::output_size(steps, image.size());
    }

    int below(int end) { return std::uniform_int_distribution(0, end - 1)(random_); }

    Step one_of(const Steps& texts) { return Step::parse(texts.at(below(int(texts.size())))); }

    Step network() {
        GraphWriter g({1, 3, -1, -1});
        switch (below(4)) {
        case 0: // Its tiles blend.
            return model_step(
                g.finish(g.node("Mul", {GraphWriter::input, g.node("GlobalAveragePool", {GraphWriter::input})})),
                "tile=60");
        case 1:
            return model_step(g.finish(g.node("Sigmoid", {GraphWriter::input})),
                              below(2) == 0 ? "output=mask,size=32" : "output=mask-image,size=32");
        default:
            return model_step(models::compact_upscaler(1 + below(2), 0, 4), below(2) == 0 ? "tile=0" : "tile=48");
        }
    }

    Step step_of(int kind) {
        const std::array<Steps, 4> kinds{
            Steps{"hue:degrees=70", "invert", "vignette", "sepia", "saturation:amount=0.5", "grain"},
            Steps{"blur:sigma=1", "blur:sigma=2", "blur:sigma=4", "blur:sigma=7", "sharpen:amount=0.5",
                  "median:radius=3", "dilate", "shadows-highlights:sigma=3", "heal:spots=0.4 0.5 0.1,sources=0.7 0.4"},
            Steps{"flip", "flip:direction=both", "rotate", "rotate:degrees=20", "rotate:degrees=-7,crop=true",
                  "crop:x=5,y=3,aspect=1.2", "resize:scale=0.7", "perspective:vertical=15",
                  "lens:distortion=0.5,red-fringe=1", "resize:scale=1.3,method=linear"},
            Steps{"auto-levels:clip=0", "clahe:tiles=2,limit=1.2"}};
        Step step = kind < 4 ? one_of(kinds.at(kind)) : network();
        if (step.filter().output_size == nullptr && below(2) == 0) {
            step.set("mix", 0.6);
        }
        return step;
    }

    void add_masks() {
        const Steps kinds{"linear:x1=0.2,x2=0.7",
                          "radial:x=0.3,radius=0.3,aspect=2,degrees=40",
                          "luminance:softness=0.6",
                          "color:softness=0.8",
                          "brush:points=0.1 0.2 0.8 0.4 0.5 0.9,radius=0.1,flow=0.8",
                          "mask:name=a"};
        const Steps ways{"", "", ",invert", ",combine=subtract", ",combine=intersect,mix=0.7", ",refine"};
        for (const char* const name : {"a", "b"}) {
            for (int count = 1 + below(3); count > 0; --count) {
                parts.push_back(fmt::format("{}={}{}", name, kinds.at(below(*name == 'a' ? 5 : 6)), ways.at(below(6))));
            }
        }
        for (Step& step : steps) {
            if (step.takes_mask() && below(2) == 0) {
                step.set_masking({.name = below(3) == 0 ? "a" : "b", .is_grouped = below(2) == 0});
            }
        }
        recipe::bind_masks(steps, typed_masks(parts));
    }

    Rect some_part(Size whole) {
        return Rect{below(whole.width), below(whole.height), 1 + below(50), 1 + below(50)}.clamped(Rect::of(whole));
    }

    /// Laid over black, since the colour of what cannot be seen is ill-conditioned.
    [[nodiscard]] Image made(Backend backend, render::Request request = {}) const {
        request.depth = Depth::f32;
        request.precision = nn::Precision::fp32;
        const Image result = run(image, steps, backend, request);
        for (int y = 0; y < result.height(); ++y) {
            for (int i = 0; i < 4 * result.width(); ++i) {
                float& value = result.row<float>(y)[i];
                value = i % 4 < 3 ? std::clamp(value, 0.0F, 1.0F) * result.row<float>(y)[i | 3] : value;
            }
        }
        return result;
    }

    [[nodiscard]] std::string story() const {
        std::vector<std::string> texts;
        std::ranges::transform(steps, std::back_inserter(texts), &Step::text);
        return join(texts, " ") + " with " + join(parts, " ");
    }

private:
    std::mt19937 random_{GetParam()};

public:
    Image image;
    Recipe steps;
    Steps parts;
    Size size;
};

TEST_P(RandomGraph, IsTheSameHoweverItIsMade) {
    SCOPED_TRACE(story());
    const Image on_cpu = made(Backend::cpu);
    EXPECT_TRUE(are_close(made(Backend::cpu, {.optimise = false}), on_cpu, 1)) << "unfused";
    for (const Backend backend : {Backend::cpu, Backend::gpu}) {
        SCOPED_TRACE(testing::PrintToString(backend));
        const Image whole = made(backend);
        EXPECT_TRUE(are_close(whole, on_cpu, 1)) << "against the CPU";
        EXPECT_TRUE(
            are_close(made(backend, {.gpu = {.always_copy = true}, .tile_pixels = size.area() / 5 + 64}), whole, 1))
            << "tiled";
        const Rect part = some_part(size);
        EXPECT_TRUE(are_close(made(backend, {.region = part}), whole.part(part), 1)) << "a part";
        for (const double scale : {1.0, 0.4}) {
            const Image fresh = scale == 1 ? whole : made(backend, {.scale = scale});
            for (const Rect& region : {some_part(fresh.size()), some_part(fresh.size()), Rect::of(fresh.size())}) {
                const render::Request cached{
                    .scale = scale, .region = region, .cached = true, .edited = below(int(steps.size()) + 1)};
                EXPECT_TRUE(are_close(made(backend, cached), fresh.part(region), 1)) << "cached at " << scale;
            }
        }
    }
}

TEST_P(RandomGraph, MapsAPointThereAndBack) {
    // No map depends on what is measured.
    const auto unmeasured = [this](const render::NodePtr& statistics) {
        if (const auto* const function = std::get_if<0>(&statistics->as<render::Statistics>()->measure)) {
            const std::vector<float> numbers = (*function)(image);
            return std::make_shared<const nn::Tensor>(nn::Tensor::of_reals({std::ssize(numbers)}, numbers));
        }
        return std::make_shared<const nn::Tensor>(nn::Tensor::of_reals({1, 1, 1, 6}, std::vector<float>(6)));
    };
    const Point point{below(1000) / 10.0, below(1000) / 10.0};
    for (const double scale : {1.0, 0.3}) {
        const PointMap map = render::compile(render::source_node({image}), steps, {scale}, unmeasured)
                                 .value_or(render::Graph())
                                 .output->map_from_source();
        const Point back = map.backwards(map.forwards(point));
        EXPECT_LT(std::hypot(back.x - point.x, back.y - point.y), 1e-9) << story();
    }
}

INSTANTIATE_TEST_SUITE_P(, RandomGraph, testing::Range(1U, 25U));

/// The pixels are the witness: the map must lead to where a bright spot really went.
TEST(PointMap, FollowsASpotThroughEveryGeometricStep) {
    const Image image = solid(rgb(0, 0, 0), {200, 150});
    copy_pixels(solid(rgb(255, 255, 255), {8, 8}), image.part({116, 56, 8, 8}));
    for (const char* last :
         {"flip:direction=vertical", "rotate:degrees=270", "rotate:degrees=33", "rotate:degrees=-10,crop=true",
          "crop:aspect=1", "resize:width=90,height=200,keep-aspect=false", "upscale:mix=0.5", "blur:sigma=6"}) {
        for (const double scale : {1.0, 0.5}) {
            const Recipe steps = recipe({"crop:x=20,y=10", "flip", last});
            const Image result = run(image, steps, Backend::cpu, {.scale = scale, .depth = Depth::f32});
            Point sum;
            double light = 0;
            for (int i = 0; i < result.size().area(); ++i) {
                const auto [y, x] = std::array{i / result.width(), i % result.width()};
                const double value = std::max(result.row<float>(y)[4 * x + 1] - 0.02, 0.0);
                sum = {sum.x + (x + 0.5) * value, sum.y + (y + 0.5) * value};
                light += value;
            }
            const Point mapped = render::compile(render::source_node({image}), steps, {scale}, {})
                                     .value_or(render::Graph())
                                     .output->map_from_source()
                                     .forwards({120, 60});
            EXPECT_LT(std::hypot(mapped.x - sum.x / light, mapped.y - sum.y / light), 0.6) << last << " at " << scale;
        }
    }
}

TEST(Graph, AsksTwoNetworksOnlyForWhatACornerNeeds) {
    const io::Picture picture{bench::test_pattern({1500, 1000})};
    const Recipe steps = recipe({"denoise:sigma=10", "hue", "upscale"});
    const render::Plan plan = render::make_plan(
        render::compile(render::source_node(picture), steps, {}, {}).value_or(render::Graph()).output);
    EXPECT_EQ(plan.network_count(), 2);
    EXPECT_LT(plan.regions({0, 0, 64, 64}).front().area(), 128 * 128);
}

TEST(Graph, KeepsPixelsOnTheDeviceBetweenNetworks) {
    const render::Rendered made =
        engine().render({bench::test_pattern({64, 48})}, recipe({"denoise", "sharpen", "upscale"}));
    EXPECT_THAT(made.pass_names, ElementsAre("denoise", "sharpen", "upscale"));
    // Each tile is one upload and one download.
    EXPECT_EQ(made.gpu.tiles, 1);
}

TEST(Graph, RunsANetworkOnceForStatisticsAndThePicture) {
    const Recipe steps{model_step(models::compact_upscaler(1, 0, 4)), Step::parse("auto-levels"), Step::parse("clahe")};
    EXPECT_THAT(engine().render({bench::test_pattern({64, 48})}, steps).pass_names,
                ElementsAre(testing::_, "auto-levels + clahe"));
}

TEST(Graph, ReportsSteadyProgressThroughACachedNetwork) {
    const Recipe steps{model_step(models::compact_upscaler(1, 0, 4)), Step::parse("auto-levels")};
    std::vector<double> shares;
    engine().render(
        {bench::test_pattern({1280, 100})}, steps,
        {.cached = true, .backend = Backend::cpu, .on_progress = [&](double share) { shares.push_back(share); }});
    EXPECT_THAT(shares, ElementsAre(0, 0.25, 0.5, 0.75));
}

TEST(Graph, MeasuresOnceForAllCachedRequests) {
    const io::Picture picture{bench::test_pattern({300, 200})};
    Recipe steps = recipe({"clahe", "hue"});
    const auto measures = [&](double scale) {
        const render::Rendered made = engine().render(picture, steps, {.scale = scale, .cached = true});
        return std::ranges::count(made.steps, "statistics, on the CPU", &render::StepTime::name);
    };
    EXPECT_EQ(measures(1), 1);
    steps.back().set("degrees", 3.0);
    steps.front().set("mix", 0.5);
    EXPECT_EQ(measures(0.5), 0);
    steps.front().set("limit", 3.0);
    EXPECT_EQ(measures(0.5), 1);
}

TEST(Cache, KeepsAWindowAtFullPrecisionOfWhatDoesNotFitWhole) {
    render::Cache cache(3 * mebibyte);
    const render::NodePtr node = render::source_node(render::Format{{4000, 3000}});
    EXPECT_FALSE(cache.has_room_for(*node, {0, 0, 4000, 3000}));
    const Rect part{1280, 640, 128, 128};
    const ImagePart window = cache.surface(1, node, part, *heap())->window();
    EXPECT_EQ(window.pixels.depth(), Depth::f32);
    EXPECT_TRUE(window.rect.contains(part));
    EXPECT_LE(Image::bytes_needed(window.rect.size(), Depth::f32), mebibyte);
}

} // namespace
} // namespace lorikeet::test
