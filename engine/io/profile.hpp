#pragma once

#include "engine/core/image/image.hpp"
#include "engine/io/color_tag.hpp"

#include <array>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lorikeet::io {

/// Red, green and blue curves, one after the other.
struct ToneCurves {
    static constexpr int points = 4096;

    /// To the square root of the light, which is far straighter than the light itself. Sampled evenly.
    std::vector<float> decode;
    /// From the square root of the light.
    std::vector<float> encode;
};

/// An RGB ICC profile. The default one stands for sRGB without an embedded profile.
class Profile {
public:
    Profile() = default;

    /// Nothing unless `icc` is a usable RGB profile.
    static std::optional<Profile> from_rgb(std::string icc);
    /// The RGB profile whose greys are those of a grey profile, if `icc` is one.
    static std::optional<Profile> from_grey(const std::string& icc);
    /// Nothing if its numbers make no colour space. Its curve must not be one of HDR.
    static std::optional<Profile> from_tag(const ColorTag& tag);
    static Profile read(const std::filesystem::path& file);

    static Profile srgb();
    static Profile display_p3();
    static Profile adobe_rgb();

    [[nodiscard]] bool embedded() const { return icc_ != nullptr; }
    [[nodiscard]] std::string_view icc() const { return embedded() ? std::string_view(*icc_) : std::string_view(); }

    /// Whether treating its pixels as sRGB is right to within about a level.
    [[nodiscard]] bool is_like_srgb() const;
    [[nodiscard]] bool is_linear() const;
    /// The curves that lead to linear light, unless they are sRGB's.
    [[nodiscard]] std::optional<ToneCurves> own_curves() const;
    /// The same primaries, with a straight curve or with that of sRGB.
    [[nodiscard]] Profile with_linear_curve(bool linear) const;

    bool operator==(const Profile& other) const { return icc() == other.icc(); }

private:
    explicit Profile(std::string icc) : icc_(std::make_shared<const std::string>(std::move(icc))) {}

    std::shared_ptr<const std::string> icc_;
};

/// A grey profile with the tag's curve.
std::string grey_icc_of(const ColorTag& tag);

/// What a profile's own cicp tag names, which is the only way for it to say HDR.
std::optional<ColorTag> cicp_of(std::string_view icc);

struct Optics;
struct Sensor;

/// Pixels, and what their numbers mean.
struct Picture {
    Image pixels;
    Profile profile;
    /// Null unless it is a RAW photo that has yet to be developed.
    std::shared_ptr<const Sensor> sensor;
    /// Null for a picture that no camera took.
    std::shared_ptr<const Optics> optics;
};

// All conversions are relative colorimetric.

[[nodiscard]] Image convert_pixels(const Image& pixels, const Profile& from, const Profile& to);

/// Converts red, green, blue triples in place.
void convert_colors(std::span<float> colors, const Profile& from, const Profile& to);

/// A conversion between two profiles that are each three curves and a matrix, as nearly all are.
struct MatrixConversion {
    static constexpr int curve_points = 4096;

    /// Red, green and blue curves to linear light, sampled evenly.
    std::vector<float> decode;
    /// Row by row.
    std::array<float, 9> matrix{};
    /// Curves from linear light, sampled evenly in its square root: they are steepest near black.
    std::vector<float> encode;
};

std::optional<MatrixConversion> matrix_conversion(const Profile& from, const Profile& to);

} // namespace lorikeet::io
