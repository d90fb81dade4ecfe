#include "engine/core/text/text.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/core/threads/priority_lock.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

#include <atomic>
#include <thread>

namespace lorikeet::test {
namespace {

using testing::ElementsAre;

TEST(Text, ParsesOnlyWholeFiniteNumbers) {
    EXPECT_EQ(parse_number("+1.5e1"), 15);
    EXPECT_EQ(parse_number("-.5"), -0.5);
    for (const char* text : {"", "1,5", "1x", "nan", "inf", "1e999", "+-1", " 1"}) {
        EXPECT_FALSE(parse_number(text)) << text;
    }
}

TEST(Text, SplitsLinesAtEveryKindOfEnding) {
    EXPECT_THAT(lines("a\r\nb\rc\n\nd"), ElementsAre("a", "b", "c", "", "d"));
    EXPECT_THAT(words(" a\t b "), ElementsAre("a", "b"));
}

TEST(Text, SuggestsTheNearestChoice) {
    EXPECT_EQ(nearest("saturaton", {"hue", "saturation", "blur"}), "saturation");
    EXPECT_EQ(nearest("auto_levels", {"levels", "auto-levels"}), "auto-levels");
    EXPECT_EQ(nearest("gaussian-blur", {"grayscale", "blur"}), "blur");
}

TEST(Rect, ClampsToTheNearestEdgePixels) {
    EXPECT_EQ((Rect{-5, 2, 8, 20}.clamped({0, 0, 10, 10})), (Rect{0, 2, 3, 8}));
    EXPECT_EQ((Rect{20, -9, 3, 3}.clamped({0, 0, 10, 10})), (Rect{9, 0, 1, 1}));
}

TEST(Image, MeasuresDifferencesInLevelsAcrossDepths) {
    EXPECT_EQ(largest_difference(solid(rgb(10, 20, 30)), solid(rgb(10, 23, 29))), 3);
    EXPECT_EQ(largest_difference(solid(rgb(10, 20, 30)), solid(rgb(10, 20, 31), {1, 1}, Depth::u16)), 1);
}

TEST(Pool, HandsOutAReleasedBlockAgainAndMayGoFirst) {
    auto pool = make_pool(heap(), mebibyte);
    const std::byte* const first = pool->allocate(4096)->bytes().data();
    const auto again = pool->allocate(4000);
    EXPECT_EQ(again->bytes().data(), first);
    EXPECT_NE(pool->allocate(4000)->bytes().data(), first);
    pool.reset();
    EXPECT_EQ(again->bytes().size(), 4096);
}

TEST(Parallel, RunsEachTaskOnceEvenWhenNested) {
    std::vector<std::atomic<int>> runs(1000);
    parallel_for(100, [&](int outer) { parallel_for(10, [&](int inner) { ++runs[outer * 10 + inner]; }); });
    EXPECT_TRUE(std::ranges::all_of(runs, [](const auto& count) { return count == 1; }));
}

TEST(Parallel, PassesAnExceptionToTheCaller) {
    const auto task = [](int i) { i == 57 ? throw Error("task 57") : void(); };
    EXPECT_THAT([&] { parallel_for(100, task); }, throws<Error>("task 57"));
}

TEST(PriorityLock, LetsAPreviewInBetweenTheTilesOfBackgroundWork) {
    PriorityLock lock;
    PriorityLock::Hold background(lock, Priority::background);
    EXPECT_FALSE(background.should_yield());
    std::atomic<bool> previewed = false;
    const std::jthread preview([&] {
        const PriorityLock::Hold turn(lock, Priority::preview);
        previewed = true;
    });
    while (!background.should_yield()) {
        std::this_thread::yield();
    }
    EXPECT_FALSE(previewed);
    background.yield();
    EXPECT_TRUE(previewed);
}

TEST(PriorityLock, GivesUpWaitingWhenStopped) {
    PriorityLock lock;
    const PriorityLock::Hold holder(lock, Priority::timing);
    const std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(PriorityLock::Hold(lock, Priority::preview, stop.get_token()), Cancelled);
}

} // namespace
} // namespace lorikeet::test
