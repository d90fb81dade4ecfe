#include "engine/core/image/pixel_rows.hpp"
#include "engine/core/threads/host.hpp"
#include "engine/core/threads/parallel.hpp"
#include "tests/support/images.hpp"

#include <thread>

namespace lorikeet::test {
namespace {

template <class Sample>
void check_round_trip(Depth depth, int width, int channels) {
    const Image given = random_image({width, 2}, depth, true, unsigned(width));
    const Image packed = Image::packed(given.size(), depth, channels, *heap());
    copy_pixels(given, packed);
    const Image back = clone(packed);
    for (int i = 0; i < 4 * width; ++i) {
        const int x = i / 4;
        const int c = i % 4;
        const Sample color = given.row<Sample>(1)[4 * x + (channels == 1 ? 1 : c)];
        ASSERT_EQ(back.row<Sample>(1)[i], c == 3 ? full_scale<Sample> : color) << i;
        ASSERT_TRUE(c == 3 || packed.row<Sample>(1)[channels * x + c % channels] == color) << i;
    }
}

TEST(Layout, KeepsTheChannelsThatItHas) {
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        for (int width = 1; width < 1200; width += width < 40 ? 1 : 237) {
            SCOPED_TRACE(fmt::format("{} pixels of {} bytes", width, bytes_per_pixel(depth)));
            with_sample_type(depth, [&]<class Sample>(Sample) {
                check_round_trip<Sample>(depth, width, 1);
                check_round_trip<Sample>(depth, width, 3);
            });
        }
    }
}

TEST(Layout, NotesAColourThatGreyCannotHold) {
    for (const Depth depth : {Depth::u8, Depth::u16, Depth::f32}) {
        for (const double blue : {100, 101}) {
            std::atomic<bool> lost_color = false;
            const Image given =
                paint({70, 1}, depth, [&](int x, int /*y*/) { return rgb(100, 100, x == 69 ? blue : 100); });
            copy_pixels(given, Image::packed(given.size(), depth, 1, *heap()).noting_color_in(lost_color));
            EXPECT_EQ(lost_color, blue != 100);
        }
    }
}

TEST(Layout, ReadsUncheckedFloatsAsFinite) {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    constexpr std::array given{nan, -nan, HUGE_VALF, -HUGE_VALF, 1e9F, -2.0F, 0.5F};
    constexpr std::array as_color{0.0F, 0.0F, 65504.0F, -65504.0F, 65504.0F, -2.0F, 0.5F};
    constexpr std::array as_alpha{0.0F, 0.0F, 1.0F, 0.0F, 1.0F, 0.0F, 0.5F};
    for (std::size_t i = 0; i < given.size(); ++i) {
        EXPECT_EQ(finite_sample(given.at(i), false), as_color.at(i));
        EXPECT_EQ(finite_sample(given.at(i), true), as_alpha.at(i));
    }
}

TEST(Host, KeepsToItsThreads) {
    const Host::Scope scope(std::make_shared<Host>(1));
    std::atomic<int> elsewhere = 0;
    parallel_for(10'000, [&, caller = std::this_thread::get_id()](int /*index*/) {
        elsewhere += std::this_thread::get_id() != caller ? 1 : 0;
    });
    EXPECT_EQ(thread_count(), 1);
    EXPECT_EQ(elsewhere, 0);
}

} // namespace
} // namespace lorikeet::test
