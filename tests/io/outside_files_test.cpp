#include "engine/io/libraries.hpp"
#include "tests/support/files.hpp"
#include "tests/support/images.hpp"

#include <set>

namespace lorikeet::test {
namespace {

namespace fs = std::filesystem;

double mean_difference(const Image& a, const Image& b) {
    double total = 0;
    for (int y = 0; y < a.height(); y += 3) {
        for (int x = 0; x < a.width(); x += 3) {
            for (std::size_t c = 0; c < 3; ++c) {
                total += std::abs(pixel(a, x, y)[c] - pixel(b, x, y)[c]);
            }
        }
    }
    return 255 * total * 3 / double(a.size().area());
}

TEST(OutsideFiles, OpenOrAreRefusedByName) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const std::set<fs::path> unreadable{"testorig12.jpg", "10ct_32bit_128.tiff", "tiff_tiled_planar_16bit_RGB.tiff",
                                        "tiff_tiled_planar_lzw.tiff", "star.avifs"};
    const bool lacks_exr = std::ranges::count(io::readable_formats(), "EXR") == 0;
    int opened = 0;
    for (const fs::path& file : fs::recursive_directory_iterator(outside_data() / "formats")) {
        if (!file.has_extension()) {
            continue;
        }
        if (file.parent_path().filename() == "pngsuite-invalid" || unreadable.contains(file.filename()) ||
            (lacks_exr && file.extension() == ".exr")) {
            EXPECT_THAT([&] { load(file); }, throws<FileError>(file.filename().string()));
        } else {
            EXPECT_NO_THROW(load(file)) << file;
            ++opened;
        }
    }
    EXPECT_GT(opened, 250);
}

TEST(OutsideFiles, JpegXlAnimationIsReportedAndPremultipliedAlphaUndone) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    EXPECT_THAT(io::load_photo(outside_data() / "formats/jxl/animation_spline.jxl").warnings,
                testing::ElementsAre(testing::HasSubstr("first")));
    // Stored as half grey at half alpha.
    const Image half_clear = load(outside_data() / "formats/jxl/alpha_premultiplied.jxl").part({1020, 512, 1, 1});
    EXPECT_TRUE(are_close(half_clear, solid(rgb(255, 255, 255, 128)), 2));
}

TEST(OutsideFiles, PngSuiteHasThePixelsThatImageMagickReads) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const fs::path& file : fs::directory_iterator(outside_data() / "formats/pngsuite")) {
        if (file.extension() == ".png") {
            EXPECT_TRUE(are_close(load(file), magick(file.string(), {"-set", "colorspace", "sRGB"}), 0)) << file;
        }
    }
}

TEST(OutsideFiles, BmpFilesHaveThePixelsThatImageMagickReads) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    for (const fs::path& file : fs::directory_iterator(outside_data() / "formats/bmp")) {
        EXPECT_TRUE(are_close(load(file), magick(file.string()), 0)) << file;
    }
}

TEST(OutsideFiles, OnePhotoLooksAlikeInEveryOrientationAndProfile) {
    LORIKEET_NEEDS_OUTSIDE_DATA();
    const auto in_srgb = [](const std::string& name) {
        const io::Picture picture = io::load_photo(outside_data() / "formats" / name).picture;
        return picture.profile.is_like_srgb() ? picture.pixels
                                              : io::convert_pixels(picture.pixels, picture.profile, {});
    };
    const Image upright = in_srgb("orientation/Landscape_1.jpg");
    for (int orientation = 2; orientation <= 8; ++orientation) {
        const Image turned = in_srgb(fmt::format("orientation/Landscape_{}.jpg", orientation));
        ASSERT_EQ(turned.size(), (Size{1800, 1200}));
        EXPECT_LT(mean_difference(turned, upright), 4) << orientation;
    }
    const Image srgb = in_srgb("icc/pizza-rgb8-srgb.jpg");
    EXPECT_LT(mean_difference(in_srgb("icc/pizza-rgb8-displayp3.jpg"), srgb), 3);
    EXPECT_LT(mean_difference(in_srgb("icc/pizza-cmyk8-usswop.jpg"), srgb), 8);
}

} // namespace
} // namespace lorikeet::test
