#include "engine/core/image/srgb.hpp"
#include "engine/io/readers/raw/container.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"
#include "tests/support/tiff_writer.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum TiffWriter::Type;

constexpr Size sensor{96, 64};
/// In linear light, as the left half of the scene; the right half is a grey of 18 %.
constexpr std::array orange{0.6, 0.2, 0.05};

struct Shot {
    int orientation = 1;
    /// The size that its header gives.
    Size declared = sensor;
    /// Of the light on the left half.
    double gain = 1;
    int saturation = 65535;
    int compression = 1;
    std::vector<TiffWriter::Tag> sensor_tags;
    std::vector<TiffWriter::Tag> tags;
};

std::vector<TiffWriter::Tag> both(std::vector<TiffWriter::Tag> tags, const std::vector<TiffWriter::Tag>& more) {
    tags.insert(tags.end(), more.begin(), more.end());
    return tags;
}

/// A DNG from a camera whose primaries are sRGB's, under a light that is not white. As in real ones, its first picture
/// is a thumbnail, here a white one.
std::string make_dng(const Shot& shot = {}) {
    constexpr std::array light{0.5, 1.0, 0.8};
    const Size declared = shot.declared;
    std::vector<int> mosaic;
    for (int y = 0; y < sensor.height; ++y) {
        for (int x = 0; x < sensor.width; ++x) {
            const std::size_t color = x % 2 + y % 2;
            const double scene = x < sensor.width / 2 ? shot.gain * orange.at(color) : 0.18;
            mosaic.push_back(std::min(int(65535 * light.at(color) * scene), shot.saturation));
        }
    }
    TiffWriter file;
    const int raw = file.add_directory(both({{254, number, {0}},
                                             {256, number, {declared.width}},
                                             {257, number, {declared.height}},
                                             {258, word, {16}},
                                             {259, word, {shot.compression}},
                                             {262, word, {32803}},
                                             {273, number, {file.add(TiffWriter::packed(mosaic, 2))}},
                                             {277, word, {1}},
                                             {278, number, {declared.height}},
                                             {279, number, {2 * int(mosaic.size())}},
                                             {33421, word, {2, 2}},
                                             {33422, byte, {0, 1, 1, 2}},
                                             {50717, number, {65535}}},
                                            shot.sensor_tags));
    const int exif = file.add_directory({TiffWriter::text(36867, "2021:03:04 05:06:07")});
    std::vector<int> xyz_to_camera;
    for (const int cell : {32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570}) { // IEC 61966-2-1
        xyz_to_camera.insert(xyz_to_camera.end(), {cell, 10000});
    }
    return file.finish(file.add_directory(both({{254, number, {1}},
                                                {256, number, {8}},
                                                {257, number, {8}},
                                                {258, word, {8, 8, 8}},
                                                {259, word, {1}},
                                                {262, word, {2}},
                                                TiffWriter::text(271, "Test"),
                                                TiffWriter::text(272, "Camera"),
                                                {273, number, {file.add(std::string(192, '\xFF'))}},
                                                {274, word, {shot.orientation}},
                                                {277, word, {3}},
                                                {278, number, {8}},
                                                {279, number, {192}},
                                                {330, number, {raw}},
                                                {34665, number, {exif}},
                                                {50706, byte, {1, 4, 0, 0}},
                                                TiffWriter::text(50708, "Test Camera"),
                                                {50721, signed_fraction, xyz_to_camera},
                                                {50728, fraction, {5, 10, 10, 10, 8, 10}},
                                                {50778, word, {21}}},
                                               shot.tags)));
}

Image encoded(const std::array<double, 3>& linear) {
    return solid({linear_to_srgb(linear[0]), linear_to_srgb(linear[1]), linear_to_srgb(linear[2]), 1}, {1, 1},
                 Depth::u16);
}

TEST(Raw, IsDevelopedWithTheCamerasWhiteBalanceWhateverItsName) {
    const Folder folder;
    for (const char* name : {"a.dng", "a.tif", "a"}) {
        const Image image = load(folder.write(name, make_dng()));
        ASSERT_EQ(image.size(), sensor) << name;
        EXPECT_EQ(image.depth(), Depth::u16);
        EXPECT_TRUE(are_close(image.part({20, 30, 1, 1}), encoded(orange), 0.5));
        EXPECT_TRUE(are_close(image.part({70, 30, 1, 1}), encoded({0.18, 0.18, 0.18}), 0.5));
    }
}

TEST(Raw, ComesOutUprightWithItsDateAndIsNotTurnedTwice) {
    const Folder folder;
    save(folder / "a.jpg", io::load_photo(folder.write("a.dng", make_dng({6}))));
    const Image image = magick(folder / "a.jpg", {"-auto-orient"});
    ASSERT_EQ(image.size(), (Size{sensor.height, sensor.width}));
    EXPECT_TRUE(are_close(image.part({30, 20, 1, 1}), encoded(orange), 2));
    EXPECT_THAT(output_of({"exiftool", "-DateTimeOriginal", folder / "a.jpg"}), HasSubstr("2021:03:04 05:06:07"));
    EXPECT_EQ(io::open_photo(folder / "a.dng").time_taken, "2021:03:04 05:06:07");
}

TEST(Raw, IsTurnedLikeAnyPhotoInEveryOrientation) {
    const Folder folder;
    const std::string plain = folder.save("plain.png", load(folder.write("a.dng", make_dng())));
    const std::array names{"TopRight", "BottomRight", "BottomLeft", "LeftTop", "RightTop", "RightBottom", "LeftBottom"};
    for (int orientation = 2; orientation <= 8; ++orientation) {
        EXPECT_TRUE(are_close(load(folder.write("a.dng", make_dng({orientation}))),
                              magick(plain, {"-orient", names.at(orientation - 2), "-auto-orient"}), 0))
            << orientation;
    }
}

TEST(Raw, GetsItsBaselineExposure) {
    const Folder folder;
    for (const int tenths : {10, -5}) {
        const Image image = load(folder.write("a.dng", make_dng({.tags = {{50730, signed_fraction, {tenths, 10}}}})));
        const double grey = 0.18 * std::exp2(tenths / 10.0);
        EXPECT_TRUE(are_close(image.part({70, 30, 1, 1}), encoded({grey, grey, grey}), 0.5)) << tenths;
    }
}

TEST(Raw, IsCutToItsDefaultCropWithinItsActiveArea) {
    const Folder folder;
    // The crop starts at column 4 + 30, which leaves 14 orange ones.
    Shot shot{
        .sensor_tags = {{50829, number, {2, 4, 62, 92}}, {50719, fraction, {30, 1, 6, 1}}, {50720, word, {50, 40}}}};
    const Image image = load(folder.write("a.dng", make_dng(shot)));
    ASSERT_EQ(image.size(), (Size{50, 40}));
    EXPECT_TRUE(are_close(image.part({9, 20, 1, 1}), encoded(orange), 1));
    EXPECT_TRUE(are_close(image.part({18, 20, 1, 1}), encoded({0.18, 0.18, 0.18}), 1));
    shot.orientation = 6;
    EXPECT_EQ(io::open_photo(folder.write("b.dng", make_dng(shot))).size, (Size{40, 50}));
}

TEST(Raw, IsWhiteWhereTheSensorSaturatedEarlyAndUnchangedElsewhere) {
    const Folder folder;
    for (const int saturation : {64'000, 58'000, 40'000}) {
        const Image image = load(folder.write("a.dng", make_dng({.gain = 50, .saturation = saturation})));
        EXPECT_TRUE(are_close(image.part({20, 30, 1, 1}), encoded({1, 1, 1}), 1)) << saturation;
        EXPECT_TRUE(are_close(image.part({70, 30, 1, 1}), encoded({0.18, 0.18, 0.18}), 0.5)) << saturation;
    }
}

TEST(Raw, NamesACameraWithoutAMatrixAndACompressionThatCannotBeRead) {
    const Folder folder;
    TiffWriter file;
    const std::string unknown = file.finish(file.add_directory({{256, number, {64}},
                                                                {257, number, {64}},
                                                                {258, word, {16}},
                                                                {259, word, {1}},
                                                                {262, word, {32803}},
                                                                TiffWriter::text(271, "NIKON"),
                                                                TiffWriter::text(272, "Q 999"),
                                                                {273, number, {file.add(std::string(8192, '\x10'))}},
                                                                {277, word, {1}},
                                                                {279, number, {8192}},
                                                                {33421, word, {2, 2}},
                                                                {33422, byte, {0, 1, 1, 2}}}));
    EXPECT_THAT(io::load_photo(folder.write("a.nef", unknown)).warnings, ElementsAre(HasSubstr("Nikon Q 999")));
    EXPECT_THAT(io::load_photo(folder.write("a.dng", make_dng())).warnings, testing::IsEmpty());
    EXPECT_THAT([&] { load(folder.write("b.dng", make_dng({.compression = 52546}))); }, throws<FileError>("JPEG XL"));
}

TEST(Raw, ExifIsFoundInCanonsBoxesAndFujifilmsPreview) {
    const Folder folder;
    const auto block = [](const TiffWriter::Tag& tag) {
        TiffWriter file;
        return file.finish(file.add_directory({tag}));
    };
    const auto exif_of = [&](const std::string& bytes) {
        return io::read_raw_exif({std::make_shared<platform::File>(open_input(folder.write("a", bytes)))});
    };
    const io::Exif canon = exif_of(box("ftyp", "crx ") + box("CMT1", block(TiffWriter::text(271, "Canon"))) +
                                   box("CMT2", block(TiffWriter::text(36867, "2022:01:02 03:04:05"))) +
                                   box("CMT4", block(TiffWriter::text(1, "N"))));
    EXPECT_EQ(canon.image.text(271), "Canon");
    EXPECT_EQ(canon.time_taken(), "2022:01:02 03:04:05");
    EXPECT_EQ(canon.gps.text(1), "N");
    const std::string preview =
        with_segment("\xFF\xD8", 0xE1, "Exif" + std::string(2, '\0') + block(TiffWriter::text(272, "X-T5")));
    EXPECT_EQ(exif_of("FUJIFILM" + std::string(76, ' ') + big_endian(88) + preview).image.text(272), "X-T5");
}

TEST(Raw, IsRefusedRatherThanReadAsItsThumbnail) {
    const Folder folder;
    EXPECT_THAT([&] { load(folder.write("short.dng", make_dng({1, {96, 640}}))); }, throws<FileError>("truncated"));
    EXPECT_THAT([&] { load(folder.write("huge.dng", make_dng({1, {30'000, 30'000}}))); }, throws<FileError>("limit"));
    EXPECT_THAT([&] { load(folder.write("a.nef", bytes_of(folder.save("a.tif", solid(rgb(1, 2, 3), {64, 64}))))); },
                throws<FileError>("RAW"));
}

} // namespace
} // namespace lorikeet::test
