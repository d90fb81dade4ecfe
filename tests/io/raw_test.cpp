#include "engine/core/srgb.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::test {
namespace {

using testing::HasSubstr;

/// Writes a little-endian TIFF from its leaves up, so that every offset is known when it is needed.
class TiffWriter {
public:
    enum Type : std::uint8_t { byte = 1, ascii = 2, word = 3, number = 4, fraction = 5, signed_fraction = 10 };
    struct Tag {
        std::uint16_t id;
        Type type;
        std::vector<int> values;
    };

    /// Each returns where it starts.
    int add(const std::string& data) {
        bytes_.resize(bytes_.size() + bytes_.size() % 2);
        bytes_ += data;
        return int(bytes_.size() - data.size());
    }

    int add_directory(const std::vector<Tag>& tags) {
        std::string directory = packed({int(tags.size())}, 2);
        for (const Tag& tag : tags) {
            const std::map<Type, int> widths{{byte, 1}, {ascii, 1}, {word, 2}};
            const std::string data = packed(tag.values, widths.contains(tag.type) ? widths.at(tag.type) : 4);
            directory +=
                packed({tag.id, tag.type}, 2) + packed({int(tag.values.size()) / (tag.type >= fraction ? 2 : 1)}, 4);
            directory += data.size() > 4 ? packed({add(data)}, 4) : data + std::string(4 - data.size(), '\0');
        }
        return add(directory + packed({0}, 4));
    }

    std::string finish(int first_directory) { return bytes_.replace(4, 4, packed({first_directory}, 4)); }

    static std::string packed(const std::vector<int>& values, int width) {
        std::string result;
        for (const int value : values) {
            result.append(reinterpret_cast<const char*>(&value), width);
        }
        return result;
    }

    static Tag text(std::uint16_t id, const std::string& letters) {
        return {id, ascii, {letters.c_str(), letters.c_str() + letters.size() + 1}};
    }

private:
    std::string bytes_{"II*\0\0\0\0\0", 8};
};

constexpr Size sensor{96, 64};
/// In linear light, as the left half of the scene; the right half is a grey of 18 %.
constexpr std::array orange{0.6, 0.2, 0.05};

/// A DNG from a camera whose primaries are sRGB's, under a light that is not white. As in real ones, its first picture
/// is a thumbnail, here a white one. `declared` is the size that its header gives.
std::string make_dng(int orientation, Size declared = sensor) {
    using enum TiffWriter::Type;
    constexpr std::array light{0.5, 1.0, 0.8};
    std::vector<int> mosaic;
    for (int y = 0; y < sensor.height; ++y) {
        for (int x = 0; x < sensor.width; ++x) {
            const std::size_t color = x % 2 + y % 2;
            mosaic.push_back(int(65535 * light.at(color) * (x < sensor.width / 2 ? orange.at(color) : 0.18)));
        }
    }
    TiffWriter file;
    const int raw = file.add_directory({{254, number, {0}},
                                        {256, number, {declared.width}},
                                        {257, number, {declared.height}},
                                        {258, word, {16}},
                                        {259, word, {1}},
                                        {262, word, {32803}},
                                        {273, number, {file.add(TiffWriter::packed(mosaic, 2))}},
                                        {277, word, {1}},
                                        {278, number, {declared.height}},
                                        {279, number, {2 * int(mosaic.size())}},
                                        {33421, word, {2, 2}},
                                        {33422, byte, {0, 1, 1, 2}},
                                        {50717, number, {65535}}});
    const int exif = file.add_directory({TiffWriter::text(36867, "2021:03:04 05:06:07")});
    std::vector<int> xyz_to_camera;
    for (const int cell : {32406, -15372, -4986, -9689, 18758, 415, 557, -2040, 10570}) { // IEC 61966-2-1
        xyz_to_camera.insert(xyz_to_camera.end(), {cell, 10000});
    }
    return file.finish(file.add_directory({{254, number, {1}},
                                           {256, number, {8}},
                                           {257, number, {8}},
                                           {258, word, {8, 8, 8}},
                                           {259, word, {1}},
                                           {262, word, {2}},
                                           TiffWriter::text(271, "Test"),
                                           TiffWriter::text(272, "Camera"),
                                           {273, number, {file.add(std::string(192, '\xFF'))}},
                                           {274, word, {orientation}},
                                           {277, word, {3}},
                                           {278, number, {8}},
                                           {279, number, {192}},
                                           {330, number, {raw}},
                                           {34665, number, {exif}},
                                           {50706, byte, {1, 4, 0, 0}},
                                           TiffWriter::text(50708, "Test Camera"),
                                           {50721, signed_fraction, xyz_to_camera},
                                           {50728, fraction, {5, 10, 10, 10, 8, 10}},
                                           {50778, word, {21}}}));
}

Image encoded(const std::array<double, 3>& linear) {
    return solid({linear_to_srgb(linear[0]), linear_to_srgb(linear[1]), linear_to_srgb(linear[2]), 1}, {1, 1},
                 Depth::u16);
}

TEST(Raw, IsDevelopedWithTheCamerasWhiteBalanceWhateverItsName) {
    const Folder folder;
    for (const char* name : {"a.dng", "a.tif", "a"}) {
        const Image image = load(folder.write(name, make_dng(1)));
        ASSERT_EQ(image.size(), sensor) << name;
        EXPECT_EQ(image.depth(), Depth::u16);
        EXPECT_TRUE(are_close(image.part({20, 30, 1, 1}), encoded(orange), 0.5));
        EXPECT_TRUE(are_close(image.part({70, 30, 1, 1}), encoded({0.18, 0.18, 0.18}), 0.5));
    }
}

TEST(Raw, ComesOutUprightWithItsDateAndIsNotTurnedTwice) {
    const Folder folder;
    save(folder / "a.jpg", io::load_photo(folder.write("a.dng", make_dng(6))));
    const Image image = magick(folder / "a.jpg", {"-auto-orient"});
    ASSERT_EQ(image.size(), (Size{sensor.height, sensor.width}));
    EXPECT_TRUE(are_close(image.part({30, 20, 1, 1}), encoded(orange), 2));
    EXPECT_THAT(output_of({"exiftool", "-DateTimeOriginal", folder / "a.jpg"}), HasSubstr("2021:03:04 05:06:07"));
    EXPECT_EQ(io::open_photo(folder / "a.dng").time_taken, "2021:03:04 05:06:07");
}

TEST(Raw, IsRefusedRatherThanReadAsItsThumbnail) {
    const Folder folder;
    EXPECT_THAT([&] { load(folder.write("short.dng", make_dng(1, {96, 640}))); }, throws<FileError>("truncated"));
    EXPECT_THAT([&] { load(folder.write("huge.dng", make_dng(1, {30'000, 30'000}))); }, throws<FileError>("limit"));
    EXPECT_THAT([&] { load(folder.write("a.nef", bytes_of(folder.save("a.tif", solid(rgb(1, 2, 3), {64, 64}))))); },
                throws<FileError>("RAW"));
}

} // namespace
} // namespace lorikeet::test
