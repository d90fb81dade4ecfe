#include "engine/bench/heat_map.hpp"
#include "engine/bench/race.hpp"
#include "engine/bench/reports/report.hpp"
#include "engine/bench/size_sweep.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {
namespace {

using testing::HasSubstr;

bench::SizedTiming at(double megapixels, double cpu_ms, double gpu_ms) {
    return {megapixels, {.cpu_ms = cpu_ms, .end_to_end_ms = gpu_ms}};
}

TEST(Crossover, IsWhereTheGpuTakesTheLeadForGood) {
    // The CPU takes 1 ms a megapixel, and the GPU always 4 ms.
    EXPECT_NEAR(bench::crossover({at(1, 1, 4), at(2, 2, 4), at(24, 24, 4)}).value_or(0), 4, 1e-9);
    EXPECT_NEAR(bench::crossover({at(1, 9, 4), at(2, 2, 4), at(8, 8, 4)}).value_or(0), 4, 1e-9);
    EXPECT_EQ(bench::crossover({at(1, 9, 4), at(2, 9, 4)}), 1);
    EXPECT_EQ(bench::crossover({at(1, 9, 4), at(2, 2, 4)}), std::nullopt);
    EXPECT_EQ(bench::crossover({}), std::nullopt);
}

TEST(SizeSweep, PassesOverSizesThatTheStepsDoNotFitAndKeepsToItsBudget) {
    std::vector<double> sizes;
    render::Engine on_cpu(render::choose_device("cpu"));
    EXPECT_FALSE(bench::sweep_sizes(on_cpu, {solid(rgb(1, 2, 3), {50, 50})},
                                    recipe({"crop:x=500", "bilateral:radius=8"}), {}, 300,
                                    [&](const bench::SizedTiming& row) { sizes.push_back(row.megapixels); }));
    ASSERT_FALSE(sizes.empty());
    EXPECT_EQ(sizes.front(), 0.25);
}

TEST(Racer, ShowsEachFrameOnlyOnceItIsFinished) {
    const bench::Racer racer{{100, 300}};
    EXPECT_EQ(racer.frames_a_second(), 5);
    for (const auto& [elapsed, frames, begun] : {std::tuple(99, 0, 0), {100, 1, 0}, {450, 2, 100}, {950, 5, 800}}) {
        EXPECT_EQ(racer.after(elapsed).frames, frames);
        EXPECT_EQ(racer.after(elapsed).begun_ms, begun);
    }
}

TEST(HeatMap, ShowsOneWrongPixelAtAnyScale) {
    const Image a = solid(rgb(9, 9, 9), {1000, 700});
    const Image b = clone(a);
    b.row<std::uint8_t>(699)[4 * 999 + 1] = 12;
    b.row<std::uint8_t>(0)[0] = 8;
    const auto color = [](std::size_t level) {
        const auto [red, green, blue] = bench::heat_scale.at(level).color;
        return rgb(red, green, blue);
    };
    const Image expected = paint({13, 9}, Depth::u8, [&](int x, int y) {
        const std::size_t elsewhere = x + y == 0 ? 1 : 0;
        return color(x == 12 && y == 8 ? 3 : elsewhere);
    });
    EXPECT_TRUE(are_close(bench::heat_map(a, b, {13, 9}, {0, 0, 13, 9}), expected, 0));
}

TEST(Report, KeepsNamesAsText) {
    const bench::Report report{.rows = {{.name = "=cmd|\"a\",\n<b>", .cpu_ms = 12345.6, .gpu_ms = 0.5}}};
    EXPECT_THAT(bench::to_csv(report), HasSubstr("total,\"'=cmd|\"\"a\"\",\n<b>\",12346,,0.5,"));
    EXPECT_THAT(bench::to_markdown(report), HasSubstr("| =cmd\\|\"a\", \\<b\\> | 12346 |"));
}

} // namespace
} // namespace lorikeet::test
