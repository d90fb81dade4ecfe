#include "engine/core/text/text.hpp"
#include "engine/io/libraries.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

#include <nlohmann/json.hpp>

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(RealFiles, OneWithoutAnExtensionKeepsItsFormat) {
    const Folder folder;
    const Folder output;
    folder.write("in/scan", bytes_of(folder.save("a.jpg", solid(rgb(1, 2, 3), {8, 8}))));
    EXPECT_EQ(cli({"apply", "--device", "cpu", folder / "in", "-o", output.path()}).status, 0);
    EXPECT_THAT(output.contents(), ElementsAre("scan.jpg"));
}

TEST(RealFiles, AQuarterTurnSwapsTheResolution) {
    const Folder folder;
    output_of({"convert", "-size", "8x8", "xc:", "-units", "PixelsPerInch", "-density", "204x98", folder / "fax.tif"});
    for (const auto& [degrees, expected] : {std::pair("-90", "98 204"), std::pair("180", "204 98")}) {
        const std::string output = folder / fmt::format("{}.tif", degrees);
        cli({"apply", "--device", "cpu", folder / "fax.tif", "-o", output, "-f",
             fmt::format("rotate:degrees={}", degrees)});
        EXPECT_EQ(output_of({"identify", "-format", "%x %y", output}), expected);
    }
}

/// By the name of each input that failed. A crash, and any finding of a sanitizer, fails the test.
std::map<std::string, std::string> convert_all(const Folder& output, std::vector<std::string> options) {
    options.insert(options.begin(),
                   {"apply", outside_data() / "formats", outside_data() / "reported", "--json", "-o", output.path()});
    const Finished result = cli(options);
    EXPECT_EQ(result.status, 1);
    const int unread_exrs = std::ranges::count(io::readable_formats(), "EXR") == 0 ? 3 : 0;
    EXPECT_THAT(result.err, testing::ContainsRegex(fmt::format("[0-9]+ done, {} failed[^\n]*\n$", 20 + unread_exrs)));
    std::map<std::string, std::string> failures;
    for (const std::string_view line : lines(result.out)) {
        if (const auto row = nlohmann::json::parse(line); row["status"] == "failed") {
            failures[fs::path(row["input"].get<std::string>()).filename()] = row["error"];
        }
    }
    return failures;
}

TEST(RealFiles, EachGivesTheSameBytesOnEveryRunOrNamesItsOwnCause) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const char* const device : {"cpu", "gpu"}) {
        const std::array<Folder, 2> runs;
        const std::vector<std::string> options{"--preset", "film", "--format", "jpg", "--device", device};
        std::map<std::string, std::string> failures = convert_all(runs[0], options);
        EXPECT_EQ(convert_all(runs[1], options), failures);
        EXPECT_GT(runs[0].contents().size(), 280);
        for (const std::string& name : runs[0].contents()) {
            EXPECT_TRUE(bytes_of(runs[0] / name) == bytes_of(runs[1] / name)) << name;
        }
        for (const auto& [name, cause] :
             {std::pair("star.avifs", "animated"), std::pair("testorig12.jpg", "precision 12"),
              std::pair("jpeg-xl.dng", "JPEG XL"), std::pair("tiff_tiled_planar_lzw.tiff", "separate planes"),
              std::pair("xc1n0g08.png", "colour type 1"), std::pair("xdtn0g01.png", "no pixels"),
              std::pair("xlfn0g04.png", "signature")}) {
            EXPECT_THAT(failures[name], testing::AllOf(HasSubstr(name), HasSubstr(cause)));
        }
    }
}

TEST(RealFiles, EachCanBeSavedInEveryFormat) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const io::FormatInfo& format : io::formats()) {
        const Folder output;
        convert_all(output, {"--device", "cpu", "--format", std::string(format.extensions.front()), "-f",
                             "resize:width=32,height=32,enlarge=false"});
        for (const std::string& name : output.contents()) {
            EXPECT_THAT(io::load_photo(output / name).warnings, testing::IsEmpty()) << name;
        }
    }
}

} // namespace
} // namespace lorikeet::test
