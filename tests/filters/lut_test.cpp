#include "engine/core/text/text.hpp"
#include "tests/support/files.hpp"
#include "tests/support/reference.hpp"
#include "tests/support/rendering.hpp"

#include <regex>
#include <set>

namespace lorikeet::test {
namespace {

LORIKEET_ON_BOTH_BACKENDS(Lut);

/// Only the white corner is lit, in red; the red corner in green; the yellow corner in blue.
constexpr const char* corners =
    "TITLE \"Corners\"\nLUT_3D_SIZE 2\n0 0 0\n0 1 0\n0 0 0\n0 0 1\n0 0 0\n0 0 0\n0 0 0\n1.0 0 0\n";

std::string lut(const std::string& file) {
    return "lut:file=" + file;
}

TEST_P(Lut, InterpolatesWithinTetrahedra) {
    const Folder folder;
    // Where red > green > blue the weights are red - green, green - blue and blue. Trilinear would give products.
    EXPECT_TRUE(maps(lut(folder.write("a.cube", corners)), rgb(200, 120, 30), rgb(30, 80, 90)));
    EXPECT_TRUE(maps(lut(folder / "a.cube"), rgb(120, 200, 30), rgb(30, 0, 90)));
    EXPECT_TRUE(maps(lut(folder / "a.cube"), rgb(30, 120, 200), rgb(30, 0, 0)));
    EXPECT_TRUE(maps(lut(folder / "a.cube"), rgb(70, 70, 70), rgb(70, 0, 0)));
}

TEST_P(Lut, HonoursDomainsAndShapers) {
    const Folder folder;
    EXPECT_TRUE(maps(
        lut(folder.write("a.cube", "LUT_1D_SIZE 3\nDOMAIN_MIN 0 0 -1\nDOMAIN_MAX 1 2 1\n0 0 0\n0.2 0.4 0.6\n1 1 1\n")),
        rgb(51, 255, 0), rgb(20, 102, 153)));
    // The shaper doubles, and the cube's range undoes that.
    const std::string shaped = std::regex_replace(corners, std::regex("LUT_3D_SIZE 2"),
                                                  "LUT_1D_SIZE 2\nLUT_3D_SIZE 2\nLUT_3D_INPUT_RANGE 0 4\n0 0 0\n2 2 2");
    EXPECT_TRUE(maps(lut(folder.write("b.cube", shaped)), rgb(200, 120, 30), rgb(15, 40, 45)));
}

TEST_P(Lut, AppliesAHaldImageAsImageMagickDoes) {
    const Folder folder;
    // A linear map, so that ImageMagick's trilinear interpolation agrees.
    output_of({"convert", "hald:4", "-color-matrix", "0 0.7 0.3 0.5 0 0.5 1 0 0", "-depth", "16", folder / "hald.png"});
    const Image image = random_image({40, 30}, Depth::u8, false, 1);
    EXPECT_TRUE(are_close(apply(image, lut(folder / "hald.png")),
                          magick(folder.save("a.png", image), {folder / "hald.png", "-hald-clut"}), 0.55));
    EXPECT_THAT([&] { recipe({lut(folder / "a.png")}); }, throws<FileError>("40 x 30"));
}

TEST_P(Lut, ReadsAFileHoweverItWasSaved) {
    const Folder folder;
    const auto with = [](const char* pattern, const char* replacement) {
        return std::regex_replace(corners, std::regex(pattern), replacement);
    };
    for (const std::string& text : {with("\n", "\r\n"), with("\n", "\r"), "\xEF\xBB\xBF" + with("TITLE.*\n", ""),
                                    with(" ", "\t"), with("\n", " # why\n\n# note\n  "), with("\n$", ""),
                                    with("LUT_3D_SIZE", "lut_3d_size"), with("1\\.0", "+1E0")}) {
        EXPECT_TRUE(maps(lut(folder.write("LOOK.CUBE", text)), rgb(200, 120, 30), rgb(30, 80, 90))) << text;
    }
}

TEST(LutFile, NamesTheLineAtFault) {
    const Folder folder;
    const std::map<std::string, std::string> messages{
        {"LUT_3D_SIZE 2\n0 0 0\n1 1 1\n\n", "a.cube:3: the table ends here, after 2 of its 8 rows"},
        {"LUT_1D_SIZE 2\n0 0 0\n0,5 0,5 0,5\n", "a.cube:3: '0,5' is not a usable number; write decimals with a point"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1\n", "a.cube:3: there should be 3 numbers"},
        {"LUT_1D_SIZE 2\n0 0 0\n1 1 1\n1 1 1\n", "a.cube:4: the table goes on"},
        {"# big\nLUT_3D_SIZE 100000\n", "a.cube:2: LUT_3D_SIZE must be a whole number from 2 to 256"},
        {"LUT_1D_SIZE 2\nDOMAIN_MAX 1 0 1\n0 0 0\n1 1 1\n", "a.cube:2: the input range"},
        {"LUT_1D_SIZE 2\nLUT_1D_SIZE 3\n", "a.cube:2: LUT_1D_SIZE is given twice"},
        {"0 0 0\n", "a.cube:1: the table starts before"},
        {"Dear diary\n", "a.cube:1: 'Dear' is not a keyword"},
    };
    for (const auto& entry : messages) {
        EXPECT_THAT([&] { recipe({lut(folder.write("a.cube", entry.first))}); }, throws<FileError>(entry.second));
    }
}

TEST_P(Lut, LoadsEveryOutsideFile) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const Image image = random_image({40, 30}, Depth::u8, false, 1);
    // The two 1D files are identities over a domain wider than 0 to 1.
    const std::set<std::filesystem::path> identities{"nuke_3d_identity.cube", "hald.4.png", "resolve_1d_range.cube",
                                                     "adobe_1d_domain.cube"};
    int count = 0;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(outside_data() / "luts")) {
        const bool is_identity = identities.contains(file.filename());
        EXPECT_EQ(bool(are_close(apply(image, lut(to_utf8(file))), image, 0)), is_identity) << file;
        ++count;
    }
    EXPECT_GE(count, 13);
}

Color graded(double r, double g, double b) {
    return {0.1 + 0.8 * r, 0.7 * g + 0.2 * b, 0.9 * b, 1};
}

TEST_P(Lut, ReadsImagesOfTilesAndStripsAsWellAsHaldImages) {
    const Folder folder;
    const auto tiles = [](Size size, bool upwards) {
        return paint(size, Depth::u16, [=](int x, int y) {
            const int blue = x / 16 + y / 16 * (size.width / 16);
            return graded(x % 16 / 15.0, (upwards ? 15 - y % 16 : y % 16) / 15.0, blue / 15.0);
        });
    };
    const Image hald = paint({64, 64}, Depth::u16, [](int x, int y) {
        const int blue = y / 4;
        return graded(x % 16 / 15.0, (64 * y + x) / 16 % 16 / 15.0, blue / 15.0);
    });
    for (const Image& table :
         {tiles({64, 64}, false), tiles({256, 16}, false), tiles({256, 16}, true), tiles({16, 256}, false), hald}) {
        EXPECT_TRUE(maps(lut(folder.save("a.png", table)), rgb(204, 51, 102), graded(0.8, 0.2, 0.4), 1))
            << table.width();
    }
}

TEST_P(Lut, Reads3dlAtAnyDepthWithOrWithoutItsHeader) {
    const Folder folder;
    for (const auto& [head, side, white] :
         {std::tuple("0 1023\n", 2, 4095), std::tuple("# made\r\n0 512 1023\r\n", 3, 1023), std::tuple("", 4, 65535),
          std::tuple("3DMESH\nMesh 2 12\n0 256 512 768 1023\n", 5, 4095)}) {
        std::string text = head;
        for (int i = 0; i < side * side * side; ++i) {
            const std::array place{i / side / side, i / side % side, i % side};
            const Color c = graded(place[0] / (side - 1.0), place[1] / (side - 1.0), place[2] / (side - 1.0));
            text += fmt::format("{:.0f} {:.0f} {:.0f}\n", white * c[0], white * c[1], white * c[2]);
        }
        EXPECT_TRUE(
            maps(lut(folder.write("a.3DL", text + "\nLUT8\ngamma 1.0\n")), rgb(204, 51, 102), graded(0.8, 0.2, 0.4), 1))
            << side;
    }
    EXPECT_THAT([&] { recipe({lut(folder.write("b.3dl", "0 1023\n0 0 0\n"))}); }, throws<FileError>("1 rows"));
}

TEST_P(Lut, BridgesVideoRangeAtOneEnd) {
    const Folder folder;
    const auto identity = [&](const std::string& keywords) {
        return lut(folder.write("a.cube", "LUT_1D_SIZE 2\n" + keywords + "0 0 0\n1 1 1\n"));
    };
    EXPECT_TRUE(maps(identity("LUT_IN_VIDEO_RANGE\nLUT_OUT_VIDEO_RANGE\n"), rgb(0, 100, 255), rgb(0, 100, 255)));
    EXPECT_TRUE(maps(identity("LUT_IN_VIDEO_RANGE\n"), rgb(0, 0, 255), rgb(16, 16, 234)));
    EXPECT_TRUE(maps(identity("LUT_OUT_VIDEO_RANGE\n"), rgb(16, 16, 235), rgb(0, 0, 255)));
}

} // namespace
} // namespace lorikeet::test
