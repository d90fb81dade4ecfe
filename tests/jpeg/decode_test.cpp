#include "engine/core/text/text.hpp"
#include "tests/jpeg/samples.hpp"

namespace lorikeet::test {
namespace {

testing::AssertionResult decodes_as_libvips(const std::string& bytes) {
    return are_identical(decode_with_gpu(bytes), decode_with_vips(bytes));
}

TEST(JpegDecoder, GivesLibjpegsPixelsForEveryKindOfFile) {
    std::mt19937 random(17);
    for (int i = 0; i < 1500; ++i) {
        JpegSample sample = JpegSample::random(random, 300);
        sample.quality = 1 + i % 100;
        ASSERT_TRUE(decodes_as_libvips(sample.bytes())) << sample.describe();
    }
}

TEST(JpegDecoder, GivesLibjpegsPixelsAtEverySmallSize) {
    for (const Size luma : {Size{1, 1}, Size{2, 1}, Size{1, 2}, Size{2, 2}}) {
        for (int i = 0; i < 18 * 18; ++i) {
            const JpegSample sample{{1 + i % 18, 1 + i / 18}, Content::noise, {luma, {1, 1}, {1, 1}}};
            ASSERT_TRUE(decodes_as_libvips(sample.bytes())) << sample.describe();
        }
    }
}

// These span many workgroups, and all but the first hardly fall into step by themselves.
TEST(JpegDecoder, FindsItsWayInLongScans) {
    for (const Content content : {Content::photo, Content::flat, Content::noise, Content::stripes}) {
        for (const unsigned restart_interval : {0U, 1U, 5000U}) {
            const JpegSample sample{
                .size = {2100, 1300}, .content = content, .quality = 100, .restart_interval = restart_interval};
            EXPECT_TRUE(decodes_as_libvips(sample.bytes())) << sample.describe();
        }
    }
}

TEST(JpegDecoder, TakesTheLongestSides) {
    for (const Size size : {Size{65'500, 3}, Size{3, 65'500}}) {
        EXPECT_TRUE(decodes_as_libvips(JpegSample{size}.bytes())) << size.width;
    }
}

TEST(JpegDecoder, TakesWhatCamerasAdd) {
    const std::string plain = JpegSample{.restart_interval = 4}.bytes(); // Three intervals.
    const std::string scan = plain.substr(0, plain.size() - 2);
    EXPECT_TRUE(decodes_as_libvips(scan + "\xFF\xD2\xFF\xD9")) << "a marker after the last interval";
    EXPECT_TRUE(decodes_as_libvips(scan + "\xFF\xFF\xFF\xD9")) << "fill bytes";
    EXPECT_TRUE(decodes_as_libvips(plain + JpegSample().bytes() + std::string(1'000'000, 'v'))) << "appended data";
}

TEST(JpegDecoder, TurnsThePictureAsImageMagickDoes) {
    using namespace std::string_literals;
    const Folder folder;
    const std::string plain = JpegSample{{37, 22}}.bytes();
    for (char orientation = 1; orientation <= 8; ++orientation) {
        const std::string exif = "\xFF\xE1\0\x22"
                                 "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0"s +
                                 orientation + std::string(6, '\0');
        const std::string bytes = std::string(plain).insert(2, exif);
        EXPECT_TRUE(are_close(decode_with_gpu(bytes).value_or(solid({})),
                              magick(folder.write("a.jpg", bytes), {"-auto-orient"}), 0))
            << int(orientation);
    }
}

TEST(JpegDecoder, LeavesOtherKindsAndWrongStreamsToTheCpu) {
    EXPECT_FALSE(decode_with_gpu(JpegSample{.progressive = true}.bytes()));
    EXPECT_FALSE(decode_with_gpu(JpegSample{.arithmetic = true}.bytes()));
    const std::string plain = JpegSample().bytes();
    EXPECT_FALSE(decode_with_gpu(plain.substr(0, plain.size() - 2))) << "no end marker";
    EXPECT_FALSE(decode_with_gpu(std::string(plain).erase(plain.size() - 100, 98))) << "too few blocks";
    EXPECT_FALSE(decode_with_gpu(std::string(plain).insert(plain.size() - 2, 40, 'x'))) << "too many";
    std::string restarting = JpegSample{.restart_interval = 4}.bytes();
    restarting[restarting.rfind("\xFF\xD1") + 1] = '\xD3';
    EXPECT_FALSE(decode_with_gpu(restarting)) << "markers out of order";
}

TEST(JpegDecoder, GivesLibjpegsPixelsForEveryPublicBaselineFile) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    int decoded = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(outside_data())) {
        const std::string extension = lower_case(to_utf8(entry.path().extension()));
        if (extension != ".jpg" && extension != ".jpeg") {
            continue;
        }
        const std::string bytes = bytes_of(entry.path());
        if (bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) != std::string::npos && is_baseline(bytes)) {
            // The CPU's path is libjpeg-turbo itself, and turns the picture too.
            EXPECT_TRUE(are_identical(decode_with_gpu(bytes), load(entry.path()))) << entry.path();
            ++decoded;
        }
    }
    EXPECT_GT(decoded, 50);
    RecordProperty("decoded", decoded);
}

} // namespace
} // namespace lorikeet::test
