// Alpha, spare channels and unusual depths.

#include "engine/core/image/srgb.hpp"
#include "engine/io/libraries.hpp"
#include "tests/io/fixtures.hpp"
#include "tests/support/tiff_writer.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using enum TiffWriter::Type;

/// Of one pixel.
std::string make_tiff(const std::string& samples, int bits, int colors, const std::vector<int>& extras,
                      int format = 1) {
    TiffWriter file;
    const int count = colors + int(extras.size());
    std::vector<TiffWriter::Tag> tags{{256, number, {1}},
                                      {257, number, {1}},
                                      {258, word, std::vector(count, bits)},
                                      {262, word, {colors == 1 ? 1 : 2}},
                                      {273, number, {file.add(samples)}},
                                      {277, word, {count}},
                                      {279, number, {int(samples.size())}},
                                      {339, word, std::vector(count, format)}};
    if (!extras.empty()) {
        tags.push_back({338, word, extras});
    }
    return file.finish(file.add_directory(tags));
}

std::string floats(const std::vector<float>& values) {
    return {reinterpret_cast<const char*>(values.data()), 4 * values.size()};
}

class Channels : public testing::Test {
protected:
    io::Photo open(const std::string& bytes) { return io::load_photo(folder.write("file", bytes)); }
    testing::AssertionResult holds(const std::string& bytes, Color color, double levels) {
        return are_close(open(bytes).picture.pixels.part({0, 0, 1, 1}), solid(color, {1, 1}, Depth::f32), levels);
    }

    Folder folder;
};

TEST_F(Channels, PremultipliedAlphaIsUndoneInEveryFormat) {
    const Color straight = rgb(200, 100, 50, 102);
    const Image stored = solid(rgb(80, 40, 20, 102), {16, 16}, Depth::u16);
    EXPECT_TRUE(holds(make_avif(stored, {.premultiplied = true}), straight, 1.5));
    EXPECT_TRUE(holds(make_tiff("\x50\x28\x14\x66", 8, 3, {1}), straight, 0.1));
    const Color light{linear_to_srgb(0.2), linear_to_srgb(0.1), linear_to_srgb(0.05), 0.5};
    EXPECT_TRUE(holds(make_tiff(floats({0.1F, 0.05F, 0.025F, 0.5F}), 32, 3, {1}, 3), light, 0.01));
    EXPECT_TRUE(holds(make_tiff(floats({0.1F, 0.5F}), 32, 1, {1}, 3), {light[0], light[0], light[0], 0.5}, 0.01));
}

TEST_F(Channels, AnExrsAlphaGoesFromZeroToOneAndIsUndone) {
    if (std::ranges::count(io::readable_formats(), "EXR") == 0) {
        GTEST_SKIP() << "this libvips was built without OpenEXR";
    }
    const auto word = [](int value) { return TiffWriter::packed({value}, 4); };
    const auto attribute = [&](const std::string& name, const std::string& type, const std::string& value) {
        return name + '\0' + type + '\0' + word(int(value.size())) + value;
    };
    std::string channels;
    for (const char name : {'A', 'B', 'G', 'R'}) {
        channels += std::string{name, '\0'} + TiffWriter::packed({2, 0, 1, 1}, 4);
    }
    const std::string nothing(16, '\0');
    std::string file = word(20'000'630) + word(2) + attribute("channels", "chlist", channels + '\0') +
                       attribute("compression", "compression", {'\0'}) + attribute("dataWindow", "box2i", nothing) +
                       attribute("displayWindow", "box2i", nothing) + attribute("lineOrder", "lineOrder", {'\0'}) +
                       attribute("pixelAspectRatio", "float", floats({1})) +
                       attribute("screenWindowCenter", "v2f", floats({0, 0})) +
                       attribute("screenWindowWidth", "float", floats({1})) + '\0';
    file += TiffWriter::packed({int(file.size()) + 8, 0, 0, 16}, 4) + floats({0.5F, 0.0625F, 0.125F, 0.25F});
    EXPECT_TRUE(holds(file, {linear_to_srgb(0.5), linear_to_srgb(0.25), linear_to_srgb(0.125), 0.5}, 0.01));
}

TEST_F(Channels, SpareOnesAreNotAlpha) {
    for (const auto& [file, color] :
         {std::pair(make_tiff("\x50\x28\x14\x66", 8, 3, {0}), rgb(80, 40, 20)),
          std::pair(make_tiff("\x50\x28\x14", 8, 1, {0, 0}), rgb(80, 80, 80)),
          std::pair(make_tiff("\x50\x28\x14\x01\x66", 8, 3, {0, 2}), rgb(80, 40, 20, 102)),
          std::pair(make_tiff("\x50\x28\x14\x01\x66", 8, 3, {0, 1}), rgb(200, 100, 50, 102)),
          std::pair(make_jxl(solid(rgb(80, 40, 20), {8, 8}), {}, 2), rgb(80, 40, 20))}) {
        EXPECT_TRUE(holds(file, color, 0.1));
        EXPECT_THAT(open(file).warnings, ElementsAre(HasSubstr("dropped")));
        EXPECT_EQ(open(file).origin.alpha, color[3] < 1);
    }
}

TEST_F(Channels, SamplesOfAnyWidthFillSixteenBits) {
    const std::string png = folder.save("a.png", random_image({45, 37}, Depth::u16, false, 1));
    for (const char* const bits : {"10", "12", "14"}) {
        for (const std::vector<std::string>& layout : {std::vector<std::string>{"-colorspace", "gray"},
                                                       {"-define", "tiff:endian=msb", "-compress", "rle"},
                                                       {"-define", "tiff:tile-geometry=16x16"},
                                                       {"-interlace", "plane"}}) {
            std::vector<std::string> command{"convert", png, "-depth", bits, "-compress", "none"};
            command.insert(command.end(), layout.begin(), layout.end());
            command.push_back(folder / "a.tif");
            output_of(command);
            EXPECT_TRUE(are_close(load(folder / "a.tif"), magick(folder / "a.tif"), 0.01)) << bits << layout.back();
        }
    }
    EXPECT_TRUE(holds(make_avif(solid(rgb(255, 255, 255), {16, 16}), {}), rgb(255, 255, 255), 0));
}

} // namespace
} // namespace lorikeet::test
