#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <random>

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Heal);

using Shape = std::function<bool(int x, int y)>;

Image spoilt(const Image& image, const Shape& is_dark) {
    return paint(image.size(), image.depth(),
                 [&](int x, int y) { return is_dark(x, y) ? rgb(20, 20, 20) : pixel(image, x, y); });
}

Shape disc(int middle_x, int middle_y, double radius) {
    return [=](int x, int y) { return std::hypot(x - middle_x, y - middle_y) <= radius; };
}

/// In levels, over a shape.
double mean_error(const Image& a, const Image& b, const Shape& where) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < 3 * a.size().area(); ++i) {
        if (const auto [y, x] = std::array{i / 3 / a.width(), i / 3 % a.width()}; where(x, y)) {
            sum += 255 * std::abs(pixel(a, x, y).at(i % 3) - pixel(b, x, y).at(i % 3));
            ++count;
        }
    }
    return sum / count;
}

/// Light that changes steadily, over stripes and the seam of a wall.
Image wall() {
    return paint({200, 160}, Depth::u8, [](int x, int y) {
        const double level = 60 + 0.5 * x + 0.3 * y + (x % 9 < 3 ? 25 : 0) - (y == 82 ? 40 : 0);
        return rgb(level, 0.9 * level, 0.7 * level);
    });
}

TEST_P(Heal, CarriesTextureIntoTheSurroundingLightAndTouchesNothingElse) {
    const Image damaged = spoilt(wall(), disc(100, 80, 8));
    const Image healed = apply(damaged, "heal:spots=0.5025 0.5031 0.045");
    EXPECT_LT(mean_error(healed, wall(), disc(100, 80, 12)), 1.5);
    EXPECT_EQ(mean_error(healed, damaged, std::not_fn(disc(100, 80, 11))), 0);
}

TEST_P(Heal, MendsAStrokeNeighboursAndASpotOnTheBorder) {
    const Shape all = [](int x, int y) {
        return (std::abs(y - 30) <= 2 && x >= 40 && x <= 120) || disc(60, 120, 5)(x, y) || disc(69, 124, 5)(x, y) ||
               disc(198, 3, 5)(x, y);
    };
    const Image healed =
        apply(spoilt(wall(), all),
              "heal:spots=0.2 0.19 0.02 0.4 0.19 0 0.605 0.19 0 0.302 0.753 0.03 0.347 0.778 0.03 0.992 0.02 0.03");
    EXPECT_LT(mean_error(healed, wall(), all), 3);
}

TEST_P(Heal, ClonesFromTheSourceThatIsGiven) {
    const Image image = random_image({200, 100}, Depth::u16, false, 1);
    const Image cloned = apply(image, "heal:spots=0.25 0.5 0.1,sources=0.75 0.4,mode=clone");
    EXPECT_TRUE(are_close(cloned.part({38, 38, 24, 24}), image.part({138, 28, 24, 24}), 0));
}

TEST_P(Heal, GivesTheSameInAnyTileWhereverItsSpotsAre) {
    std::mt19937 random(2);
    const auto share = [&] { return std::uniform_int_distribution(0, 20)(random) / 20.0; };
    for (unsigned round = 0; round < 12; ++round) {
        const Image image =
            random_image({1 + int(120 * share()), 1 + int(120 * share())}, Depth::u8, round % 3 == 0, round);
        const Steps steps{round % 2 == 0 ? "rotate:degrees=30" : "flip",
                          fmt::format("heal:spots={} {} {} {} {} 0 {} {} 0.05,sources=-1 -1 {} {},softness={}", share(),
                                      share(), 0.001 + 0.2 * share(), share(), share(), share(), share(), share(),
                                      share(), share())};
        EXPECT_TRUE(are_close(run(image, steps, GetParam(), {.tile_pixels = 300}), run(image, steps, Backend::cpu), 1))
            << steps[1];
    }
}

TEST_P(Heal, HidesADarkSpotOnSkinSkyAndAWall) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const auto& [name, x, y] : {std::tuple("kodim04", 200, 380),
                                     {"kodim15", 480, 300},
                                     {"kodim21", 600, 100},
                                     {"kodim19", 100, 100},
                                     {"kodim02", 150, 250}}) {
        const Image photo = load(outside_data() / fmt::format("eval/Kodak24/{}.png", name));
        const Image healed =
            apply(spoilt(photo, disc(x, y, 7)),
                  fmt::format("heal:spots={} {} {}", (x + 0.5) / photo.width(), (y + 0.5) / photo.height(), 7.0 / 768));
        EXPECT_LT(mean_error(healed, photo, disc(x, y, 7)), 7) << name;
    }
}

TEST(HealSettings, AreRefusedWithTheCause) {
    for (const auto& [text, cause] : {std::pair("spots=0.5 0.5", "x, y and a radius"),
                                      {"spots=0.5 0.5 0", "x, y and a radius"},
                                      {"spots=300 200 7", "from 0 to 1"},
                                      {"spots=0.5 0.5 0.6", "at most 0.25"},
                                      {"spots=0.5 0.5 0.1,sources=0.1", "x and y for each"}}) {
        EXPECT_THAT([step = std::string("heal:") + text] { recipe({step}); }, throws<UsageError>(cause));
    }
}

} // namespace
} // namespace lorikeet::test
