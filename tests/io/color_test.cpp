// Colour that a file declares without an ICC profile.

#include "engine/core/image/srgb.hpp"
#include "tests/io/fixtures.hpp"

namespace lorikeet::test {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Light = std::array<double, 3>;

// ITU-R BT.2100's curves, with white at 203 cd/m2.

double pq(const Light& light, int c) {
    const double y = std::pow(light.at(c) * 203 / 10'000, 0.1593017578125);
    return std::pow((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

double hlg(const Light& light, int c) {
    const double luminance = 0.203 * (0.2627 * light[0] + 0.6780 * light[1] + 0.0593 * light[2]);
    const double scene = 0.203 * light.at(c) * std::pow(luminance, (1 - 1.2) / 1.2);
    return scene <= 1.0 / 12 ? std::sqrt(3 * scene) : 0.17883277 * std::log(12 * scene - 0.28466892) + 0.55991073;
}

double bt709(const Light& light, int c) {
    return light.at(c) < 0.018 ? 4.5 * light.at(c) : 1.099 * std::pow(light.at(c), 0.45) - 0.099;
}

class DeclaredColor : public testing::Test {
protected:
    io::Photo open(const std::string& bytes) { return io::load_photo(folder.write("file", bytes)); }
    std::string png(const Image& image) { return bytes_of(folder.save("plain.png", image)); }

    /// As PNG, AVIF and JPEG XL.
    std::vector<std::string> tagged(const Image& image, int primaries, int transfer) {
        return {with_chunk(png(image), "cICP", big_endian(primaries, 1) + big_endian(transfer, 1) + "\0\1"s),
                make_avif(image, {primaries, transfer}), make_jxl(image, {primaries, transfer})};
    }

    Folder folder;
};

TEST_F(DeclaredColor, AdobeRgbIsKnownByExifAndNotClaimedOnceConverted) {
    for (const std::string name : {"a.jpg", "a.tif", "a.webp"}) {
        const std::string file = folder.save(name, patches_in(to_adobe_rgb, 2.19921875));
        set_tags(file, {"ColorSpace#=65535", "InteropIndex#=R03"});
        io::Photo photo = io::load_photo(file);
        EXPECT_TRUE(shows_patches(photo.picture, 3)) << name;
        photo.picture = {io::convert_pixels(photo.picture.pixels, photo.picture.profile, {})};
        save(folder / "srgb.jpg", photo);
        EXPECT_EQ(tags_of(folder / "srgb.jpg", {"ColorSpace", "InteropIndex"}), "1\nR98\n") << name;
    }
}

TEST_F(DeclaredColor, PngsGammaAndPrimariesAreFollowedAndReachEveryFormat) {
    std::string points;
    for (const int value : {31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000}) {
        points += big_endian(value);
    }
    for (const double gamma : {1.0, 1.8, 2.2}) {
        const io::Photo photo = open(with_chunk(with_chunk(png(patches_in(to_adobe_rgb, gamma)), "cHRM", points),
                                                "gAMA", big_endian(std::lround(1e5 / gamma))));
        EXPECT_THAT(photo.warnings, IsEmpty());
        EXPECT_TRUE(shows_patches(photo.picture, 1)) << gamma;
        for (const io::FormatInfo& format : io::formats()) {
            const std::string file = folder / fmt::format("out.{}", format.extensions.front());
            save(file, photo);
            EXPECT_TRUE(shows_patches(io::load_photo(file).picture, gamma == 1 ? 8 : 4)) << file << gamma;
        }
    }
}

TEST_F(DeclaredColor, TheUsualGammaAndAnSrgbChunkMeanSrgb) {
    const std::string plain = png(patches());
    EXPECT_FALSE(open(with_chunk(plain, "gAMA", big_endian(45'455))).picture.profile.embedded());
    EXPECT_FALSE(
        open(with_chunk(with_chunk(plain, "gAMA", big_endian(100'000)), "sRGB", "\0"s)).picture.profile.embedded());
    EXPECT_THAT(open(with_chunk(plain, "cHRM", std::string(32, '\0'))).warnings,
                ElementsAre(HasSubstr("sRGB was assumed")));
    EXPECT_THAT(open(with_chunk(plain, "cICP", "\x63\x0D\0\1"s)).warnings, ElementsAre(HasSubstr("sRGB was assumed")));
}

TEST_F(DeclaredColor, ALinearGreyStaysGreyAndLinear) {
    save(folder / "grey.png", {{solid({0.21404, 0.21404, 0.21404, 1}, {4, 4}, Depth::u16)}, {.grey = true}});
    save(folder / "again.png", open(with_chunk(bytes_of(folder / "grey.png"), "gAMA", big_endian(100'000))));
    const io::Photo photo = io::load_photo(folder / "again.png");
    EXPECT_TRUE(photo.origin.grey);
    EXPECT_NEAR(pixel(io::convert_pixels(photo.picture.pixels, photo.picture.profile, {}))[0], 0.5, 0.001);
}

TEST_F(DeclaredColor, NumberedPrimariesAndCurvesAreFollowedInEveryFormat) {
    for (const std::string& file : tagged(patches_in(to_bt2020, bt709), 9, 1)) {
        EXPECT_TRUE(shows_patches(open(file).picture, 1.5)) << file.substr(1, 11);
    }
    EXPECT_EQ(open(tagged(patches(), 11, 13).front()).picture.profile.is_like_srgb(), false);
    const Image narrow = patches_in(same_primaries, [](const Light& light, int c) {
        return (16 + 219 * linear_to_srgb(light.at(c))) * 256 / 65535;
    });
    EXPECT_TRUE(shows_patches(open(with_chunk(png(narrow), "cICP", "\1\x0D\0\0"s)).picture, 0.6));
}

TEST_F(DeclaredColor, HdrIsMappedDownWithANote) {
    for (const auto& [curve, transfer] : {std::pair(&pq, 16), std::pair(&hlg, 18)}) {
        for (const std::string& file : tagged(patches_in(to_bt2020, curve), 9, transfer)) {
            const io::Photo photo = open(file);
            EXPECT_TRUE(shows_patches(photo.picture, 3)) << transfer << file.substr(1, 11);
            EXPECT_THAT(photo.warnings, ElementsAre(HasSubstr("HDR")));
        }
    }
}

TEST_F(DeclaredColor, HdrHighlightsKeepTheirOrderAndMidtonesTheirValue) {
    constexpr std::array lights{0.18, 1.0, 1.5, 2.5, 5.0};
    const Image steps = paint({5, 1}, Depth::u16, [&](int x, int) {
        const double value = pq({lights.at(x)}, 0);
        return Color{value, value, value, 1};
    });
    const Image mapped = open(with_chunk(png(steps), "cICP", "\x09\x10\0\1"s)).picture.pixels;
    EXPECT_NEAR(pixel(mapped, 0)[0], linear_to_srgb(0.18), 0.001);
    for (int x = 1; x < 5; ++x) {
        EXPECT_GT(pixel(mapped, x)[0], pixel(mapped, x - 1)[0] + 1.0 / 255) << x;
    }
    EXPECT_NEAR(pixel(mapped, 4)[0], 1, 0.001);
}

TEST_F(DeclaredColor, RadiancesPrimariesAreFollowed) {
    // With the exponent 128, a sample is its byte and a half, over 256.
    const std::string file =
        "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\nPRIMARIES=0.708 0.292 0.17 0.797 0.131 0.046 0.3127 0.329"
        "\n\n-Y 1 +X 1\n\x80\x40\x40\x80";
    const io::Picture picture = open(file).picture;
    // By the inverse of ITU-R BT.2087's matrix.
    EXPECT_NEAR(srgb_to_linear(pixel(io::convert_pixels(picture.pixels, picture.profile, {}))[0]),
                1.6605 * 128.5 / 256 - 0.6605 * 64.5 / 256, 0.005);
}

} // namespace
} // namespace lorikeet::test
