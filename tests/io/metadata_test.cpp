#include "engine/io/xmp.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

class Metadata : public testing::TestWithParam<std::string> {
protected:
    Metadata() {
        const std::string file = folder / "source.jpg";
        save(file, {{solid(rgb(200, 100, 50), {32, 32}), io::Profile::display_p3()}});
        output_of({"exiftool", "-overwrite_original", "-DateTimeOriginal=2020:01:02 03:04:05", "-EXIF:GPSLatitude=43.5",
                   "-XMP:GPSLongitude=11.25", "-XMP:Title=Kept", "-XMP:Orientation#=6",
                   "-ThumbnailImage<=" + folder.save("old.jpg", solid(rgb(0, 0, 0), {8, 8})), file});
        photo = io::load_photo(file);
    }

    /// What ExifTool finds in the saved file.
    std::string tags_after_saving(io::Strip strip) {
        warnings = save(output, photo, strip);
        return output_of({"exiftool", "-a", "-n", "-S", "-EXIF:all", "-XMP:all", output});
    }

    [[nodiscard]] Image saved_in_srgb() const {
        const io::Picture saved = io::load_photo(output).picture;
        return io::convert_pixels(saved.pixels, saved.profile, {});
    }

    Folder folder;
    std::string output = folder / ("out." + GetParam());
    io::Photo photo;
    Warnings warnings;
};

TEST_P(Metadata, IsKeptOrItsLossIsReported) {
    const std::string tags = tags_after_saving(io::Strip::nothing);
    const bool has_exif = testing::Value(tags, AllOf(HasSubstr("2020:01:02 03:04:05"), HasSubstr("GPSLatitude: 43.5")));
    const bool has_xmp = testing::Value(tags, AllOf(HasSubstr("Title: Kept"), HasSubstr("GPSLongitude: 11.25")));
    EXPECT_NE(has_exif, testing::Value(warnings, Contains(HasSubstr("EXIF")))) << tags;
    EXPECT_NE(has_xmp, testing::Value(warnings, Contains(HasSubstr("XMP")))) << tags;
    EXPECT_TRUE((has_exif && has_xmp) || GetParam() == "tif" || GetParam() == "jxl") << tags;
    EXPECT_THAT(tags, Not(testing::AnyOf(HasSubstr("ThumbnailImage"), HasSubstr("Orientation: 6"))));
}

TEST_P(Metadata, LosesOnlyThePositionWithStripGps) {
    const std::string tags = tags_after_saving(io::Strip::gps);
    EXPECT_THAT(tags, Not(HasSubstr("GPSL")));
    EXPECT_TRUE(testing::Value(tags, HasSubstr("Title: Kept")) || GetParam() == "jxl") << tags;
}

TEST_P(Metadata, IsAllGoneWithStripWhileColoursStay) {
    EXPECT_THAT(tags_after_saving(io::Strip::everything),
                Not(testing::AnyOf(HasSubstr("GPS"), HasSubstr("2020"), HasSubstr("Kept"))));
    // Display P3's (200, 100, 50), by the matrices of CSS Color 4.
    EXPECT_TRUE(are_close(saved_in_srgb(), solid(rgb(215, 93, 31), {32, 32}), 3));
}

INSTANTIATE_TEST_SUITE_P(, Metadata, testing::Values("jpg", "png", "tif", "webp", "avif", "jxl"),
                         [](const auto& test) { return test.param; });

TEST(Xmp, LosesPropertiesInEitherSpellingAndNothingElse) {
    const auto without_gps = [](std::string_view xmp) {
        return io::remove_xmp_properties(xmp, [](std::string_view name) { return name.starts_with("GPS"); });
    };
    EXPECT_EQ(
        without_gps(R"(<d e:GPSa='1>' t="GPS > x" e:GPSb = "2"><e:GPSc><s>3</s></e:GPSc ><e:GPSd/><t>GPS</t></d>)"),
        R"(<d t="GPS > x"><t>GPS</t></d>)");
    EXPECT_EQ(without_gps(R"(<d a="1)"), R"(<d a="1)");
}

} // namespace
} // namespace lorikeet::test
