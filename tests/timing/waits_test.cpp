#include "engine/bench/limits.hpp"
#include "engine/bench/timeline.hpp"
#include "engine/bench/waits/verdict.hpp"

#include <gmock/gmock.h>

namespace lorikeet::test {
namespace {

using bench::Occasion;
using testing::HasSubstr;
using Kind = bench::Stage::Kind;

gpu::Adapter card(const std::string& name, int index = 0, gpu::AdapterKind kind = gpu::AdapterKind::discrete) {
    gpu::Adapter adapter{.name = name};
    adapter.index = index;
    adapter.kind = kind;
    return adapter;
}

bench::Waits exporting(const std::optional<gpu::Adapter>& adapter, double copy, double step, double encode) {
    return {adapter,
            "JPEG",
            {bench::Wait{copy + step + encode,
                         {{Kind::copy, "copy", copy}, {Kind::step, "blur", step}, {Kind::encode, "encode", encode}}}}};
}

TEST(Verdict, NamesTheWinnerItsBoundAndWhereItGains) {
    const std::array devices{exporting({}, 0, 1900, 100), exporting(card("A"), 10, 10, 80)};
    const bench::Verdict verdict = bench::judge(devices, Occasion::file);
    EXPECT_EQ(verdict.advice, "Use the GPU: it exports this photo in 100 ms, 20 times as fast as the CPU.");
    EXPECT_THAT(verdict.reason, HasSubstr("80% of that is encoding the JPEG, which is left to the CPU."));
    EXPECT_THAT(verdict.reason, HasSubstr("the steps: 10 ms against 1.9 s"));
    EXPECT_EQ(bench::judge(devices, Occasion::batch).advice, "");
}

TEST(Verdict, SaysWhyTheCpuWins) {
    const std::array light{exporting({}, 0, 6, 4), exporting(card("A"), 20, 1, 4)};
    EXPECT_EQ(bench::judge(light, Occasion::file).advice,
              "Use the CPU: it exports this photo in 10 ms, 2.5 times as fast as the GPU.");
    EXPECT_THAT(bench::judge(light, Occasion::file).reason, HasSubstr("too light to repay the 20 ms"));

    const std::array emulated{exporting({}, 0, 6, 4),
                              exporting(card("llvmpipe", 0, gpu::AdapterKind::software), 1, 90, 4)};
    EXPECT_THAT(bench::judge(emulated, Occasion::file).advice, testing::Not(HasSubstr("GPU")));
    EXPECT_THAT(bench::judge(emulated, Occasion::file).reason, HasSubstr("Software Vulkan is no GPU"));
}

TEST(Verdict, CallsANarrowLeadATieAndTellsTwoGpusApart) {
    const std::array twins{exporting(card("A", 0), 1, 50, 54), exporting(card("A", 1), 1, 50, 49)};
    EXPECT_EQ(bench::judge(twins, Occasion::file).advice,
              "Either will do: the A (1) exports this photo in 100 ms, and the A (0) in 105 ms.");
}

TEST(Timeline, PutsQueuesWithClocksOfTheirOwnOnOne) {
    // Two tiles, whose second upload runs beside the first's compute. The clocks start at 100, 5000 and 0.
    std::array<gpu::WorkTimes, 2> tiles;
    for (double start = 0; gpu::WorkTimes& tile : tiles) {
        tile.upload_ms = 2;
        tile.dispatch_ms = {1, 2};
        tile.download_ms = 1;
        tile.began_ms = {100 + start * 2 / 3, 5002 + start, 5 + start};
        start += 3;
    }
    const std::vector<bench::Activity> timeline = bench::timeline_of(tiles);
    std::vector<double> starts;
    std::ranges::transform(timeline, std::back_inserter(starts), &bench::Activity::start_ms);
    EXPECT_THAT(starts, testing::ElementsAre(0, 2, 5, 2, 5, 8));
    EXPECT_THAT(bench::overlap_text(timeline), HasSubstr("12 ms of copies and steps fit into 9.0 ms"));
}

TEST(Nearness, IsToTheLimitThatAsksForMoreTime) {
    const bench::Limits limits{.bytes = 100, .flops = 1000, .network_flops = 10'000};
    render::Effort effort;
    effort.bytes = 2e8;
    effort.operations = 1e9;
    EXPECT_EQ(bench::nearness_text(bench::nearness(effort, 4, limits)), ", 50% of memory limit");
    effort.network_flops = 2e10;
    EXPECT_EQ(bench::nearness_text(bench::nearness(effort, 4, limits)), ", 75% of arithmetic limit");
    EXPECT_FALSE(bench::nearness(effort, 4, {}));
}

} // namespace
} // namespace lorikeet::test
