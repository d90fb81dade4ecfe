#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;

class Container : public testing::Test {
protected:
    static void tag(const std::string& file) {
        output_of({"exiftool", "-overwrite_original", "-EXIF:Make=Maker", "-EXIF:Copyright=Mine",
                   "-EXIF:DateTimeOriginal=2020:01:02 03:04:05", "-EXIF:GPSLatitude=43.5", file});
    }

    std::string tags_after_saving(const std::string& file) {
        save(folder / "out.jpg", io::load_photo(file));
        return output_of(
            {"exiftool", "-n", "-s3", "-Make", "-Copyright", "-DateTimeOriginal", "-GPSLatitude", folder / "out.jpg"});
    }

    /// The PNG with one more chunk after its header.
    io::Photo with_chunk(const std::string& type, const std::string& data) {
        std::uint32_t crc = ~0U;
        for (const char byte : type + data) {
            crc ^= static_cast<unsigned char>(byte);
            for (int bit = 0; bit < 8; ++bit) {
                crc = crc >> 1U ^ (crc & 1U) * 0xEDB88320U;
            }
        }
        const auto word = [](std::uint32_t v) {
            return std::string{char(v >> 24U), char(v >> 16U), char(v >> 8U), char(v)};
        };
        return io::load_photo(folder.write(
            "b.png", bytes_of(png).insert(33, word(std::uint32_t(data.size())) + type + data + word(~crc))));
    }

    Folder folder;
    Image image = random_image({20, 10}, Depth::u8, false, 1);
    std::string png = folder.save("a.png", image);
    std::string all_tags = "Maker\nMine\n2020:01:02 03:04:05\n43.5\n";
};

TEST_F(Container, ExifComesOutOfATiffOfEitherByteOrder) {
    for (const char* order : {"tiff:endian=lsb", "tiff:endian=msb"}) {
        output_of({"convert", png, "-define", order, "-orient", "RightTop", "-units", "PixelsPerInch", "-density",
                   "300", folder / "a.tif"});
        tag(folder / "a.tif");
        EXPECT_EQ(tags_after_saving(folder / "a.tif"), all_tags) << order;
        EXPECT_EQ(output_of({"exiftool", "-s3", "-ImageSize", "-XResolution", folder / "out.jpg"}), "10x20\n300\n");
    }
}

TEST_F(Container, ExifComesFromTheEndOfAPngAndIsWrittenOnce) {
    tag(folder.save("a.jpg", image));
    output_of({"convert", folder / "a.jpg", folder / "late.png"});
    EXPECT_EQ(tags_after_saving(folder / "late.png"), all_tags);

    save(folder / "again.png", io::load_photo(folder / "a.jpg"));
    const std::string bytes = bytes_of(folder / "again.png");
    EXPECT_EQ(bytes.find("eXIf"), bytes.rfind("eXIf"));
    EXPECT_EQ(tags_after_saving(folder / "again.png"), all_tags);
}

TEST_F(Container, ColourTagsAreFollowedOrReported) {
    EXPECT_EQ(with_chunk("cICP", "\x0C\x0D\0\x01"s).picture.profile, io::Profile::display_p3());
    EXPECT_THAT(with_chunk("cICP", "\x09\x10\0\x01"s).warnings, ElementsAre(HasSubstr("sRGB was assumed")));
    EXPECT_THAT(with_chunk("gAMA", "\0\x01\x86\xA0"s).warnings, ElementsAre(HasSubstr("sRGB was assumed")));
    EXPECT_THAT(with_chunk("gAMA", "\0\0\xB1\x8F"s).warnings, testing::IsEmpty());
}

TEST_F(Container, AnAnimatedPngIsReportedAndOneWithoutItsEndRefused) {
    EXPECT_THAT(with_chunk("acTL", "\0\0\0\x02\0\0\0\0"s).warnings, ElementsAre(HasSubstr("first")));
    const std::string whole = bytes_of(png);
    EXPECT_THAT([&] { load(folder.write("cut.png", whole.substr(0, whole.size() - 12))); },
                throws<FileError>("truncated"));
}

} // namespace
} // namespace lorikeet::test
