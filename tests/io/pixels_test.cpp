#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

namespace lorikeet::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::string identify(const std::string& file, const std::string& format) {
    return output_of({"identify", "-format", format, file});
}

TEST(Files, LosslessFormatsKeepEveryPixel) {
    const Folder folder;
    for (const Depth depth : {Depth::u8, Depth::u16}) {
        for (const bool alpha : {false, true}) {
            const Image image = random_image({37, 23}, depth, alpha, 1);
            for (const char* name : {"a.png", "a.tif", "a.jxl"}) {
                const Image again = load(folder.save(name, image));
                EXPECT_EQ(again.depth(), depth) << name;
                EXPECT_TRUE(are_close(again, image, 0)) << name;
            }
            EXPECT_TRUE(are_close(magick(folder / "a.png"), image, 0));
            EXPECT_TRUE(are_close(magick(folder / "a.tif"), image, 0));
        }
    }
}

TEST(Files, LossyFormatsKeepThePicture) {
    const Folder folder;
    const Image image = paint({64, 48}, Depth::u16, [](int x, int y) { return rgb(40 + 2 * x, 60 + 3 * y, 90); });
    for (const char* name : {"a.jpg", "a.webp", "a.avif"}) {
        EXPECT_TRUE(are_close(load(folder.save(name, image)), image, 4)) << name;
    }
}

TEST(Files, FloatIsLinearOnDiskAndEncodedInMemory) {
    const Folder folder;
    const Image image = solid({0.5, 1.5, 0.0, 1}, {3, 2}, Depth::f32);
    const io::Photo photo = io::load_photo(folder.save("a.tif", image));
    EXPECT_TRUE(photo.origin.linear);
    EXPECT_TRUE(are_close(photo.picture.pixels, image, 0.01));
    // sRGB's 0.5 is 21.404 % of the light of white.
    EXPECT_NEAR(pixel(magick(folder / "a.tif"))[0], 0.21404, 1e-4);
}

TEST(Files, FloatKeepsItsAlphaItsGreyAndItsProfile) {
    const Folder folder;
    const Image clear = solid({0.25, 0.25, 0.25, 0.5}, {3, 2}, Depth::f32);
    for (const bool grey : {false, true}) {
        for (const bool linear : {false, true}) {
            const io::Profile profile = grey ? io::Profile() : io::Profile::display_p3();
            save(folder / "a.tif", {{clear, profile}, {.grey = grey, .linear = linear}});
            const io::Photo again = io::load_photo(folder / "a.tif");
            EXPECT_EQ(again.origin.grey, grey);
            EXPECT_EQ(again.picture.profile.is_like_srgb(), grey);
            EXPECT_TRUE(are_close(again.picture.pixels, clear, 0.01)) << grey << linear;
        }
    }
}

TEST(Files, GreyStaysGreyOnlyWhileItIs) {
    const Folder folder;
    output_of({"convert", "-size", "8x8", "gradient:", "-depth", "8", folder / "grey.png"});
    const io::Photo photo = io::load_photo(folder / "grey.png");
    save(folder / "same.png", photo);
    EXPECT_EQ(identify(folder / "same.png", "%[png:IHDR.color-type-orig]"), "0");
    photo.picture.pixels.row<std::uint8_t>(3)[1] ^= 1U;
    save(folder / "tinted.png", photo);
    EXPECT_EQ(identify(folder / "tinted.png", "%[png:IHDR.color-type-orig]"), "2");
}

TEST(Files, JpegIsWhiteWhereThePictureWasClear) {
    const Folder folder;
    EXPECT_THAT(save(folder / "a.jpg", {{solid(rgb(0, 0, 0, 51), {8, 8}, Depth::u16)}}),
                ElementsAre(HasSubstr("white")));
    EXPECT_TRUE(are_close(magick(folder / "a.jpg"), solid(rgb(204, 204, 204), {8, 8}), 1));
}

TEST(Files, CmykBecomesRgbAndIsNotInverted) {
    const Folder folder;
    output_of({"convert", "-size", "8x8", "xc:red", "-colorspace", "CMYK", folder / "a.jpg"});
    const Color red = pixel(load(folder / "a.jpg"));
    EXPECT_GT(red[0], 0.85);
    EXPECT_LT(std::max(red[1], red[2]), 0.3);
}

TEST(Files, EveryOrientationComesOutUprightAndIsNotTurnedTwice) {
    const Folder folder;
    for (int orientation = 1; orientation <= 8; ++orientation) {
        const std::string file = folder.save("a.jpg", random_image({45, 19}, Depth::u8, false, 1));
        output_of({"exiftool", "-overwrite_original", "-n", fmt::format("-Orientation={}", orientation), file});
        const io::Photo photo = io::load_photo(file);
        EXPECT_TRUE(are_close(photo.picture.pixels, magick(file, {"-auto-orient"}), 0)) << orientation;
        save(folder / "b.jpg", photo);
        EXPECT_TRUE(are_close(magick(folder / "b.jpg", {"-auto-orient"}), photo.picture.pixels, 5)) << orientation;
    }
}

TEST(Files, AreKnownByContentWhateverTheirName) {
    const Folder folder;
    const Image image = random_image({9, 7}, Depth::u8, false, 1);
    const std::string png = folder.save("a.png", image);
    output_of({"convert", png, "bmp3:" + folder / "a.bmp"});
    for (const char* name : {"a[1].jpg", "b.png[shrink=2]", "100%", "é 写真.tif"}) {
        EXPECT_TRUE(are_close(load(folder.write(name, bytes_of(png))), image, 0)) << name;
        EXPECT_TRUE(are_close(load(folder.write(name, bytes_of(folder / "a.bmp"))), image, 0)) << name;
    }
    EXPECT_THAT(
        [&] { load(folder.write("a.svg", R"(<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>)")); },
        throws<FileError>("not an image"));
}

TEST(Files, EveryKindOfBmpHasThePixelsThatImageMagickReads) {
    const Folder folder;
    const std::vector<std::vector<std::string>> kinds{{},
                                                      {"-alpha", "off"},
                                                      {"-alpha", "off", "-monochrome"},
                                                      {"-alpha", "off", "-colors", "13", "-compress", "none"},
                                                      {"-alpha", "off", "-colors", "200", "-compress", "none"},
                                                      {"-alpha", "off", "-colors", "200", "-compress", "rle"},
                                                      {"-alpha", "off", "-define", "bmp:subtype=RGB565"},
                                                      {"-alpha", "off", "-define", "bmp:subtype=RGB555"}};
    int seed = 0;
    for (const std::string version : {"bmp:", "bmp2:", "bmp3:"}) {
        for (std::vector<std::string> command : kinds) {
            ++seed;
            const std::string png = folder.save("a.png", random_image({16 + seed, 9}, Depth::u8, true, seed));
            command.insert(command.begin(), {"convert", png});
            command.push_back(version + folder / "a.bmp");
            output_of(command);
            // ImageMagick leaves the masks out of this one, and then reads it as black.
            if (const std::string head = bytes_of(folder / "a.bmp"); head[10] == 54 && head[30] == 3) {
                EXPECT_THAT([&] { load(folder / "a.bmp"); }, throws<FileError>("damaged"));
                continue;
            }
            EXPECT_TRUE(are_close(load(folder / "a.bmp"), magick(folder / "a.bmp"), 0))
                << testing::PrintToString(command);
        }
    }
}

TEST(Files, ATruncatedFileIsRefusedEveryTime) {
    const Folder folder;
    const Image image = random_image({200, 150}, Depth::u8, false, 1);
    const std::string png = folder.save("a.png", image);
    for (const std::string extension : {"jpg", "png", "tif", "webp", "avif", "jxl", "gif", "bmp"}) {
        const std::string name = "whole." + extension;
        io::find_format(extension) != nullptr ? folder.save(name, image) : output_of({"convert", png, folder / name});
        const std::string whole = bytes_of(folder / name);
        for (const std::size_t kept : {std::size_t{40}, whole.size() / 2, whole.size() - 200}) {
            const std::string file = folder.write("cut", whole.substr(0, kept));
            for (int attempt = 0; attempt < 10; ++attempt) {
                ASSERT_THAT([&] { load(file); }, throws<FileError>("truncated")) << extension << " at " << kept;
            }
        }
    }
}

TEST(Files, ADeclaredSizePastTheLimitIsRefusedBeforeDecoding) {
    const Folder folder;
    std::string jpeg = bytes_of(folder.save("a.jpg", solid(rgb(1, 2, 3), {8, 8})));
    jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEA\x60\xEA\x60");
    EXPECT_THAT([&] { load(folder.write("huge.jpg", jpeg)); }, throws<FileError>("60000 x 60000"));
    EXPECT_THAT([&] { folder.save("a.webp", solid(rgb(1, 2, 3), {16'384, 1})); },
                throws<FileError>("too large for WebP"));
}

} // namespace
} // namespace lorikeet::test
