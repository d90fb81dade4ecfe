#include "engine/bench/workloads.hpp"
#include "engine/core/image/srgb.hpp"
#include "engine/filters/raw/camera_color.hpp"
#include "tests/support/dng.hpp"
#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <bit>

namespace lorikeet::test {
namespace {

using enum TiffWriter::Type;

std::string plain(const std::string& more = "") {
    return "develop:tone=none,highlights=clip" + more;
}

constexpr std::array<double, 3> daylight{0.5, 1, 0.7};

Image mapped(const Image& image, const std::function<double(double)>& change) {
    return paint(image.size(), Depth::f32, [&](int x, int y) {
        const Color c = pixel(image, x, y);
        return Color{change(c[0]), change(c[1]), change(c[2]), 1};
    });
}

Image encoded(const Image& light) {
    return mapped(light, [](double value) { return linear_to_srgb(value); });
}

/// No two corners are alike, and any demosaicer gets it right.
Image ramps(Size size = {67, 52}) {
    return paint(size, Depth::f32,
                 [](int x, int y) { return Color{0.2 + 0.003 * x, 0.3 + 0.002 * y, 0.5 - 0.002 * x - 0.002 * y, 1}; });
}

Image inner(const Image& image, int border = 6) {
    return image.part(Rect::of(image.size()).grown(-border, -border));
}

class Develop : public OnBackend {
protected:
    static io::Picture open(const std::string& file) {
        return io::open_photo(file, max_side, io::RawReading::sensor).decode(*heap(), {}).picture;
    }
    io::Picture shot(const Camera& camera, const Image& scene) {
        return open(folder.write(fmt::format("{}.dng", ++shots_), camera.shoot(scene)));
    }

    static Image developed(const io::Picture& raw, const Steps& steps, render::Request request = {}) {
        request.depth = Depth::f32;
        request.backend = request.backend.value_or(GetParam());
        request.may_fall_back = false;
        return engine().render(raw, recipe(steps), request).picture.pixels;
    }

    Folder folder;

private:
    int shots_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, Develop, testing::Values(Backend::cpu, Backend::gpu), testing::PrintToStringParamName());

TEST_P(Develop, GivesBackTheSceneFromEveryLayoutByEveryWay) {
    const std::string shifted = std::string(x_trans.substr(12)) + std::string(x_trans.substr(0, 12));
    for (const std::string& pattern :
         {std::string("0112"), {"1021"}, {"1201"}, {"2110"}, std::string(x_trans), shifted, {}}) {
        SCOPED_TRACE(pattern);
        const Camera camera{pattern, pattern.empty() ? 3 : 1, daylight, 512, 15'000};
        const io::Picture raw = shot(camera, ramps());
        ASSERT_NE(raw.sensor, nullptr);
        for (const char* const method : {"fast", "network"}) {
            const Image result = developed(raw, {plain(",demosaic=") + method});
            EXPECT_TRUE(are_close(inner(result), inner(encoded(ramps())), 1)) << method;
            EXPECT_TRUE(are_close(result, encoded(ramps()), 5)) << method << ", at the edges";
        }
        const Image whole_bins = ramps({66, 54});
        const Image small = run(encoded(whole_bins), recipe::Recipe(), Backend::cpu, {.scale = 0.3});
        EXPECT_TRUE(
            are_close(inner(developed(shot(camera, whole_bins), {plain()}, {.scale = 0.3}), 2), inner(small, 2), 1));
    }
    const Image grey =
        paint({40, 30}, Depth::f32, [](int x, int /*y*/) { return Color{x / 40.0, x / 40.0, x / 40.0, 1}; });
    EXPECT_TRUE(are_close(developed(shot({{}, 1, {1, 1, 1}, 100, 60'000}, grey), {plain(",temperature=3000")}),
                          encoded(grey), 0.1));
}

TEST_P(Develop, IsUprightAndCroppedAsThePlainDevelopmentIs) {
    // LibRaw develops no smaller X-Trans mosaic.
    const Image scene = bench::repeated(ramps(), {516, 516});
    for (int orientation = 1; orientation <= 8; ++orientation) {
        const io::Picture raw =
            shot({std::string(orientation % 3 == 0 ? x_trans : rggb),
                  1,
                  daylight,
                  0,
                  65'535,
                  {{274, word, {orientation}}, {50'719, number, {7, 8}}, {50'720, number, {51, 35}}}},
                 scene);
        ASSERT_NE(raw.sensor, nullptr);
        EXPECT_TRUE(are_close(inner(developed(raw, {plain()})), inner(developed(raw, {})), 1)) << orientation;
    }
}

TEST_P(Develop, IsTheSameOnBothBackEndsInTilesAndFromTheCache) {
    const Image scene = random_image({131, 94}, Depth::u16, false, 1);
    for (const std::string_view pattern : {rggb, x_trans}) {
        const io::Picture raw =
            shot({std::string(pattern), 1, {0.6, 1, 0.8}}, mapped(scene, [](double v) { return 1.3 * v * v; }));
        for (const char* const method : {"fast", "network"}) {
            const Steps steps{std::string("develop:demosaic=") + method, "crop:x=3", "tone:clarity=0.2"};
            SCOPED_TRACE(fmt::format("{} {}", pattern, method));
            const Image whole = developed(raw, steps, {.precision = nn::Precision::fp32});
            EXPECT_TRUE(are_close(whole, developed(raw, steps, {.backend = Backend::cpu}), 1));
            EXPECT_TRUE(
                are_close(developed(raw, steps, {.precision = nn::Precision::fp32, .tile_pixels = 3000}), whole, 1));
            const Rect part{41, 17, 33, 29};
            EXPECT_TRUE(
                are_close(developed(raw, steps, {.region = part, .cached = true, .precision = nn::Precision::fp32}),
                          whole.part(part), 1));
        }
    }
}

TEST_P(Develop, RecoversAGradientInWhichGreenHasClippedAndLeavesNoPink) {
    const auto ramp = [](double top) {
        return paint({240, 60}, Depth::f32, [=](int x, int /*y*/) {
            const double light = 0.3 + (top - 0.3) * x / 240;
            return Color{0.9 * light, light, 0.8 * light, 1};
        });
    };
    const Camera camera{.neutral = {0.45, 1, 0.6}};
    const Image darkened = encoded(mapped(ramp(1.8), [](double light) { return light / 2; }));
    EXPECT_TRUE(
        are_close(inner(developed(shot(camera, ramp(1.8)), {"develop:tone=none,exposure=-1"})), inner(darkened), 3));
    EXPECT_FALSE(are_close(inner(developed(shot(camera, ramp(1.8)), {plain(",exposure=-1")})), inner(darkened), 30));
    for (const char* const settings : {"exposure=-3", "exposure=-3,highlights=clip", "exposure=-2,temperature=4000"}) {
        const Color blown = pixel(developed(shot(camera, ramp(6)), {std::string("develop:") + settings}), 230, 30);
        EXPECT_LT(std::min(blown[0], blown[2]) - blown[1], 0.01) << settings;
    }
}

TEST_P(Develop, MendsAHotPixelButNoStar) {
    const Image night = paint({40, 40}, Depth::f32, [](int x, int y) {
        const double light = x == 10 && y == 10 ? 1 : 0.02 + 0.8 * std::exp(-std::pow(std::hypot(x - 28, y - 28), 2));
        return Color{light, light, light, 1};
    });
    const Image mended = developed(shot({}, night), {plain()});
    EXPECT_NEAR(pixel(mended, 10, 10)[0], linear_to_srgb(0.02), 0.004);
    EXPECT_NEAR(pixel(mended, 28, 28)[0], linear_to_srgb(0.82), 0.004);
    EXPECT_GT(pixel(developed(shot({}, night), {plain(",hot-pixels=false")}), 10, 10)[0], 0.99);
}

TEST_P(Develop, TakesBaselineExposureAndGainMaps) {
    std::string opcodes;
    const auto put = [&](auto value) {
        auto bytes = std::bit_cast<std::array<char, sizeof(value)>>(value);
        opcodes.append(bytes.rbegin(), bytes.rend());
    };
    // One map of two points, for the red samples: from 1 at the left edge to 2 at the right.
    for (const int number : {1, 9, 0x01030000, 0, 84, 0, 0, 40, 100, 0, 1, 2, 2, 1, 2}) {
        put(number);
    }
    for (const double number : {1.0, 1.0, 0.0, 0.0}) {
        put(number);
    }
    put(1), put(1.0F), put(2.0F);
    const Camera camera{
        .tags = {{50'730, signed_fraction, fractions({0.5})}, {51'009, opaque, {opcodes.begin(), opcodes.end()}}}};
    const double light = 0.2 * std::sqrt(2.0);
    const Image expected = paint(
        {100, 40}, Depth::f32, [=](int x, int /*y*/) { return Color{light * (1 + (x + 0.5) / 100), light, light, 1}; });
    EXPECT_TRUE(are_close(inner(developed(shot(camera, solid({0.2, 0.2, 0.2, 1}, {100, 40}, Depth::f32)), {plain()})),
                          inner(encoded(expected)), 1));
}

TEST_P(Develop, BalancesByTemperatureBetweenTwoMatrices) {
    // Illuminant A in linear sRGB, from CIE's x and y of 0.44757 and 0.40745.
    const Image tungsten = solid({0.3 * 1.8454, 0.3 * 0.8260, 0.3 * 0.2333, 1}, {30, 30}, Depth::f32);
    const io::Picture raw = shot({}, tungsten);
    const filters::WhitePoint light =
        filters::light_of(*raw.sensor, filters::mean_levels(*raw.sensor, raw.pixels, {0, 0, 8, 8}));
    EXPECT_NEAR(light.temperature, 2856, 60);
    const Color grey = pixel(
        developed(raw, {fmt::format("{},temperature={},tint={}", plain(), light.temperature, light.tint)}), 15, 15);
    EXPECT_NEAR(grey[0], grey[1], 0.003);
    EXPECT_NEAR(grey[2], grey[1], 0.003);
    // Under that light this camera has red and blue the other way round, which only its second matrix says.
    const Camera twofold{
        .neutral = {0.2824, 1, 2.234},
        .tags = {{50'722, signed_fraction,
                  fractions({0.0557, -0.204, 1.057, -0.9689, 1.8758, 0.0415, 3.2406, -1.5372, -0.4986})},
                 {50'779, word, {17}}}};
    EXPECT_EQ(shot(twofold, tungsten).sensor->calibrations.front().kelvins, 2856);
}

TEST_P(Develop, KeepsHuesRollsOffAndHoldsWideColoursUntilTheCurve) {
    const auto hue = [](const Color& c) { return (c[1] - c[2]) / (c[0] - c[2]); };
    const io::Picture orange = shot({}, solid({0.5, 0.2, 0.05, 1}, {30, 30}, Depth::f32));
    double before = 0;
    for (const int stops : {-2, 0, 2, 3}) {
        const std::string step = fmt::format("develop:exposure={}", stops);
        const Color finished = pixel(developed(orange, {step}), 15, 15);
        EXPECT_NEAR(hue(finished), hue(pixel(developed(orange, {step + ",tone=none"}), 15, 15)), 0.01);
        EXPECT_GT(finished[2], std::exchange(before, finished[2]));
        EXPECT_LE(finished[0], 1.0001);
    }
    // This camera's primaries are Rec. 2020's, so its pure green is far outside sRGB.
    const Camera wide{
        .tags = {{50'721, signed_fraction,
                  fractions({1.7167, -0.3557, -0.2534, -0.6667, 1.6165, 0.0158, 0.0176, -0.0428, 0.9421})}}};
    const Image green = solid({0.02, 0.5, 0.02, 1}, {30, 30}, Depth::f32);
    EXPECT_LT(pixel(developed(shot(wide, green), {plain()}), 15, 15)[0], -0.5);
    EXPECT_TRUE(are_close(developed(shot(wide, green), {plain(",space=rec2020")}), encoded(green), 0.7));
}

TEST_P(Develop, LeavesOtherFilesAloneAndComesFirstWhereverItStands) {
    const Image image = random_image({30, 20}, Depth::u8, true, 1);
    EXPECT_TRUE(are_close(apply(image, "develop:exposure=2,space=rec2020"), image, 0));
    const std::string file = folder.write("a.dng", Camera{.neutral = daylight}.shoot(ramps()));
    const Image expected = developed(open(file), {"develop", "invert"});
    EXPECT_TRUE(are_close(developed(open(file), {"invert", "develop", "develop:exposure=1"}), expected, 0));
    EXPECT_TRUE(are_close(developed(open(file), {}), load(file), 0.001));
    const Finished result = cli({"apply", file, "-o", folder / "a.tif", "-f", "develop", "-f", "invert", "--device",
                                 testing::PrintToString(GetParam())});
    EXPECT_TRUE(are_close(load(folder / "a.tif"), expected, 0.01)) << result.err;
}

TEST_P(Develop, MakesAllGreysOfARealChartNeutralFromAPickOfOne) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    // It was shot under a lamp with the balance for daylight.
    const io::Picture raw = open((outside_data() / "formats/raw/colorchart.dng").string());
    const filters::WhitePoint light =
        filters::light_of(*raw.sensor, filters::mean_levels(*raw.sensor, raw.pixels, {800, 905, 40, 40}));
    RecordProperty("light", fmt::format("temperature={},tint={}", light.temperature, light.tint));
    const Steps steps{fmt::format("develop:temperature={},tint={}", light.temperature, light.tint)};
    for (const int x : {700, 810, 920, 1030, 1140}) {
        const Color c = pixel(apply(developed(raw, steps, {.region = Rect{x, 915, 20, 20}}), "resize:width=1"), 0, 0);
        EXPECT_LT(255 * (std::max({c[0], c[1], c[2]}) - std::min({c[0], c[1], c[2]})), 6) << x;
    }
}

TEST_P(Develop, DemosaicsKodakAsWellAsPromised) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const auto& [method, least] : {std::pair("fast", 38.5), {"network", 41.8}}) {
        double sum = 0;
        // A software device would take minutes.
        if (GetParam() == Backend::gpu && engine().scheduler().adapter().software()) {
            GTEST_SKIP() << "there is no real GPU";
        }
        for (int i = 1; i <= 24; ++i) {
            const Image photo = load(outside_data() / fmt::format("eval/Kodak24/kodim{:02}.png", i));
            const Image result = developed(shot({}, photo), {plain(",demosaic=") + method});
            double squares = 0;
            for (int y = 10; y < photo.height() - 10; ++y) {
                for (int k = 40; k < 4 * (photo.width() - 10); ++k) {
                    squares += std::pow(srgb_to_linear(std::clamp(result.row<float>(y)[k], 0.0F, 1.0F)) -
                                            photo.row<std::uint8_t>(y)[k] / 255.0,
                                        2);
                }
            }
            sum -= 10 * std::log10(squares / 3 / double(inner(photo, 10).size().area()));
        }
        RecordProperty(method, fmt::format("{:.2f}", sum / 24));
        EXPECT_GE(sum / 24, least) << method;
    }
}

} // namespace
} // namespace lorikeet::test
