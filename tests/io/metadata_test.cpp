#include "tests/io/fixtures.hpp"
#include "tests/support/tiff_writer.hpp"

#include <fmt/ranges.h>

namespace lorikeet::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::AnyOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::vector<std::string> extensions() {
    return {"jpg", "png", "tif", "webp", "avif", "jxl"};
}

std::string rating_and_keywords() {
    return xmp_with(R"(xmp:Rating="4"><dc:subject><rdf:Bag><rdf:li>Möwe</rdf:li></rdf:Bag></dc:subject>)");
}

/// With a maker note of that length, well into the block.
std::string camera_exif(std::size_t note_length = 0) {
    TiffWriter file;
    std::vector<TiffWriter::Tag> fields{TiffWriter::text(36867, "2021:03:04 05:06:07")};
    if (note_length > 0) {
        file.add(std::string(92, '\0'));
        fields.push_back({37500, TiffWriter::opaque, std::vector<int>(note_length, 'n')});
    }
    const int exif = file.add_directory(fields);
    return file.finish(file.add_directory({TiffWriter::text(271, "Maker"), {34665, TiffWriter::number, {exif}}}));
}

class Metadata : public testing::Test {
protected:
    /// Of a copy of `file` in that format.
    std::string tags_after(const std::string& file, const std::vector<std::string>& tags,
                           const std::string& extension = "jpg", io::Strip strip = io::Strip::nothing) {
        const io::Photo photo = io::load_photo(file);
        output = folder / ("out." + extension);
        warnings = photo.warnings;
        std::ranges::copy(save(output, photo, strip), std::back_inserter(warnings));
        return tags_of(output, tags);
    }

    Folder folder;
    Image image = solid(rgb(200, 100, 50), {32, 16});
    std::string jpeg = bytes_of(folder.save("plain.jpg", image));
    std::string output;
    Warnings warnings;
};

class EachFormat : public Metadata, public testing::WithParamInterface<std::string> {
protected:
    EachFormat() {
        save(source, {{image, io::Profile::display_p3()}});
        set_tags(source, {"DateTimeOriginal=2020:01:02 03:04:05", "EXIF:GPSLatitude=43.5", "XMP:GPSLongitude=11.25",
                          "XMP:Title=Kept", "XMP:Orientation#=6", "IPTC:City=Hanau", "EXIF:XResolution=300",
                          "EXIF:YResolution=150", "EXIF:ResolutionUnit#=2", "Comment=Noted",
                          "ThumbnailImage<=" + folder / "plain.jpg"});
    }

    std::string source = folder / "source.jpg";
};

TEST_P(EachFormat, HoldsAllMetadataAndGivesItBack) {
    const std::vector<std::string> tags{"DateTimeOriginal", "GPSLatitude", "GPSLongitude", "Title", "City",
                                        "ThumbnailLength"};
    const std::string expected = "2020:01:02 03:04:05\n43.5\n11.25\nKept\nHanau\n";
    EXPECT_EQ(tags_after(source, tags, GetParam()), expected);
    EXPECT_THAT(warnings, IsEmpty());
    EXPECT_EQ(tags_of(output, {"Comment", "UserComment", "XMP:Orientation"}), "Noted\n");
    EXPECT_THAT(output_of({"exiftool", "-validate", "-warning", "-a", output}),
                Not(AnyOf(HasSubstr("Bad"), HasSubstr("rror"))));
    EXPECT_EQ(tags_after(folder.write("copy", bytes_of(output)), tags), expected);
    EXPECT_EQ(tags_of(output, {"XResolution", "YResolution"}), "300\n150\n");
}

TEST_P(EachFormat, LosesOnlyThePositionWithStripGps) {
    EXPECT_EQ(tags_after(source, {"GPS*", "Title"}, GetParam(), io::Strip::gps), "Kept\n");
}

TEST_P(EachFormat, KeepsOnlyColoursAndResolutionWithStrip) {
    EXPECT_EQ(
        tags_after(source, {"GPS*", "Title", "DateTimeOriginal", "City", "Comment"}, GetParam(), io::Strip::everything),
        "");
    const io::Photo saved = io::load_photo(output);
    EXPECT_EQ(saved.origin.resolution, (io::Resolution{300, 150, io::Resolution::Unit::inch}));
    // Display P3's (200, 100, 50), by the matrices of CSS Color 4.
    EXPECT_TRUE(are_close(io::convert_pixels(saved.picture.pixels, saved.picture.profile, {}),
                          solid(rgb(215, 93, 31), image.size()), 3));
}

TEST_P(EachFormat, InventsNoResolution) {
    const std::string plain = folder.save("plain." + GetParam(), image);
    EXPECT_EQ(io::load_photo(plain).origin.resolution, std::nullopt);
    EXPECT_EQ(tags_after(plain, {"ResolutionUnit", "XResolution", "EXIF:all"}), "0\n1\n");
}

INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::ValuesIn(extensions()), [](const auto& test) { return test.param; });

TEST_F(Metadata, ComesOutOfATiffOfEitherByteOrderWithItsResolutionTurned) {
    for (const char* order : {"tiff:endian=lsb", "tiff:endian=msb"}) {
        const std::string file = folder / "a.tif";
        output_of({"convert", folder / "plain.jpg", "-define", order, "-orient", "RightTop", "-units", "PixelsPerInch",
                   "-density", "204x98", file});
        set_tags(file,
                 {"EXIF:Make=Maker", "EXIF:ISO=200", "EXIF:GPSLatitude=43.5", "IPTC:Keywords=harbour", "XMP:Rating=3"});
        EXPECT_EQ(tags_after(file, {"Make", "ISO", "GPSLatitude", "Keywords", "Rating", "ImageWidth", "XResolution",
                                    "YResolution"}),
                  "Maker\n200\n43.5\nharbour\n3\n16\n98\n204\n")
            << order;
    }
}

TEST_F(Metadata, ComesOutOfAvifAndJpegXlTheSameOnEveryRun) {
    const std::string wrapped =
        "<?xpacket begin='' id='W5M0MpCehiHzreSzNTczkc9d'?>" + rating_and_keywords() + "<?xpacket end='w'?>\0\0"s;
    for (const std::string& xmp : {rating_and_keywords(), wrapped}) {
        for (const std::string& bytes : {make_avif(image, {.exif = camera_exif(), .xmp = xmp}),
                                         make_jxl(image, {.exif = camera_exif(), .xmp = xmp})}) {
            const std::string file = folder.write("a", bytes);
            EXPECT_EQ(tags_after(file, {"Make", "Rating", "Subject"}), "Maker\n4\nMöwe\n");
            EXPECT_THAT(warnings, IsEmpty());
            save(folder / "again.jpg", io::load_photo(file));
            EXPECT_EQ(bytes_of(folder / "again.jpg"), bytes_of(output));
        }
    }
}

TEST_F(Metadata, AMakerNoteStaysAtItsOffsetOrIsLeftOutIfItDoesNotFit) {
    tags_after(folder.write("a", make_avif(image, {.exif = camera_exif(2000)})), {"Make"});
    const std::string saved = bytes_of(output);
    EXPECT_EQ(saved.find("nnnnnnnn") - saved.find("II*\0"s), camera_exif(2000).find("nnnnnnnn"));
    for (const std::string& large : {camera_exif(190'000), camera_exif() + std::string(190'000, 'x')}) {
        const std::string file = folder.write("a", make_avif(image, {.exif = large}));
        EXPECT_EQ(tags_after(file, {"Make", "DateTimeOriginal"}), "Maker\n2021:03:04 05:06:07\n");
        EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("EXIF"), HasSubstr("did not fit"))));
    }
}

TEST_F(Metadata, ComesOutOfAPngsTextChunks) {
    const std::string tagged = folder.write("a.jpg", jpeg);
    set_tags(tagged, {"Make=Maker", "GPSLatitude=43.5", "IPTC:Keywords=harbour"});
    const std::string exif = output_of({"exiftool", "-b", "-EXIF", tagged});
    std::string png = bytes_of(folder.save("a.png", image));
    png = with_chunk(png, "tEXt",
                     fmt::format("Raw profile type APP1{}\ngeneric profile\n{}\n457869660000{:02x}\n", '\0',
                                 exif.size() + 6, fmt::join(std::vector<std::uint8_t>(exif.begin(), exif.end()), "")));
    png = with_chunk(with_chunk(png, "tEXt", "Author\0Ren\xE9"s), "tEXt", "exif:GPSLatitude\0 43/1"s);
    const std::string file = folder.write("b.png", with_chunk(png, "tEXt", "prompt\0a gull"s));
    EXPECT_EQ(tags_after(file, {"Make", "GPSLatitude", "Creator"}), "Maker\n43.5\nRené\n");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("(prompt)")));
    EXPECT_EQ(tags_after(file, {"Make", "*GPS*", "Author", "Prompt"}, "png", io::Strip::gps), "Maker\nRené\na gull\n");

    output_of({"convert", tagged, folder / "magick.png"});
    EXPECT_EQ(tags_after(folder / "magick.png", {"Make", "Keywords"}), "Maker\nharbour\n");
}

TEST_F(Metadata, ASidecarOfEitherNameOverrulesThePhotoButGivesNoEditingHistory) {
    const std::string own = xmp_with(R"(xmp:Rating="1" xmp:Label="Red">)");
    const std::string sidecar =
        "\xEF\xBB\xBF<?xml version='1.0'?>\r\n" +
        xmp_with(R"(xmlns:c="http://ns.adobe.com/camera-raw-settings/1.0/" c:Exposure2012="2" )"
                 R"(xmlns:e="http://ns.adobe.com/exif/1.0/" e:GPSLatitude="1,2N"><xmp:Rating>4</xmp:Rating>)");
    for (const auto& [photo, name] :
         {std::pair("a.jpg", "a.jpg.xmp"), std::pair("b.jpg", "b.xmp"), std::pair("C.JPG", "C.XMP")}) {
        folder.write(name, sidecar);
        EXPECT_EQ(tags_after(folder.write(photo, with_segment(jpeg, 0xE1, xmp_segment(own))),
                             {"Rating", "Label", "Exposure2012", "GPSLatitude"}, "jpg", io::Strip::gps),
                  "4\nRed\n")
            << name;
    }
    folder.write("b.xmp", "not XML");
    EXPECT_EQ(tags_after(folder / "b.jpg", {"Rating"}), "1\n");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("b.xmp")));
}

TEST_F(Metadata, AGainMapAndAVideoAreDroppedWithAWarningAndNoLongerAnnounced) {
    const std::string directory = R"(xmlns:C="http://ns.google.com/photos/1.0/container/" xmp:Rating="2">)"
                                  R"(<C:Directory><rdf:Seq><rdf:li>Primary</rdf:li></rdf:Seq></C:Directory>)";
    for (const auto& [announcement, word] :
         {std::pair(R"(xmlns:hdrgm="http://ns.adobe.com/hdr-gain-map/1.0/" hdrgm:Version="1.0" )", "gain map"),
          std::pair(R"(xmlns:G="http://ns.google.com/photos/1.0/camera/" G:MotionPhoto="1" )", "video"),
          std::pair(R"(xmlns:G="http://ns.google.com/photos/1.0/camera/" G:MicroVideoOffset="9" )", "video")}) {
        const std::string packet = xmp_with(announcement + directory);
        for (const std::string& bytes :
             {with_segment(jpeg, 0xE1, xmp_segment(packet)) + jpeg, make_avif(image, {.xmp = packet})}) {
            EXPECT_EQ(tags_after(folder.write("a", bytes), {"XMP:all"}), "2\n");
            EXPECT_THAT(bytes_of(output), Not(AnyOf(HasSubstr("hdr"), HasSubstr("google"))));
            EXPECT_THAT(warnings, ElementsAre(HasSubstr(word)));
        }
    }
    tags_after(folder.write("a", with_segment(jpeg, 0xE2, "urn:iso:std:iso:ts:21496:-1\0\0\0\0\0"s) + jpeg), {"Make"});
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("gain map")));
}

TEST_F(Metadata, XmpTooLongForOneSegmentGoesIntoAJpegAndComesOutAgain) {
    const std::string story(150'000, 'w');
    const std::string file =
        folder.write("a", make_avif(image, {.xmp = xmp_with(R"(xmp:Rating="5" dc:source=")" + story + "\">")}));
    EXPECT_EQ(tags_after(file, {"Rating", "Source"}), "5\n" + story + "\n");
    EXPECT_EQ(tags_after(folder.write("b", bytes_of(output)), {"Rating", "Source", "HasExtendedXMP"}, "png"),
              "5\n" + story + "\n");
    EXPECT_THAT(warnings, IsEmpty());
}

} // namespace
} // namespace lorikeet::test
