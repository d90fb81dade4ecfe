#include "engine/io/profile.hpp"

#include "engine/core/error.hpp"
#include "engine/core/image/srgb.hpp"
#include "engine/core/system/files.hpp"
#include "engine/core/threads/parallel.hpp"

#include <lcms2.h>

namespace lorikeet::io {
namespace {

using Handle = std::unique_ptr<void, decltype([](void* profile) { cmsCloseProfile(profile); })>;
using Transform = std::unique_ptr<void, decltype([](void* transform) { cmsDeleteTransform(transform); })>;
using Curve = std::unique_ptr<cmsToneCurve, decltype([](cmsToneCurve* curve) { cmsFreeToneCurve(curve); })>;

constexpr std::array curve_tags{cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag};

/// The default context reports to libvips' log, where one file's bad profile would be taken for another's failure.
cmsContext own_context() {
    static auto* const context = cmsCreateContext(nullptr, nullptr);
    return context;
}

Handle open(std::string_view icc) {
    return Handle(cmsOpenProfileFromMemTHR(own_context(), icc.data(), static_cast<cmsUInt32Number>(icc.size())));
}

Handle open(const Profile& profile) {
    return profile.embedded() ? open(profile.icc()) : Handle(cmsCreate_sRGBProfile());
}

void set_description(const Handle& profile, const char* description) {
    const std::unique_ptr<cmsMLU, decltype(&cmsMLUfree)> text(cmsMLUalloc(nullptr, 1), cmsMLUfree);
    cmsMLUsetASCII(text.get(), "en", "US", description);
    cmsWriteTag(profile.get(), cmsSigProfileDescriptionTag, text.get());
}

std::string serialise(const Handle& profile) {
    cmsUInt32Number size = 0;
    cmsSaveProfileToMem(profile.get(), nullptr, &size);
    std::string icc(size, '\0');
    cmsSaveProfileToMem(profile.get(), icc.data(), &size);
    // A fixed creation date, 1 January 2026, so that the same work gives the same file on every run.
    constexpr std::size_t date_offset = 24;
    constexpr std::array<char, 12> date{'\x07', '\xEA', 0, 1, 0, 1};
    return icc.replace(date_offset, date.size(), date.data(), date.size());
}

Curve srgb_curve() {
    const std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return Curve(cmsBuildParametricToneCurve(nullptr, 4, parameters.data()));
}

Curve curve_of(const ColorTag& tag) {
    constexpr std::array bt709{1 / 0.45, 1 / 1.099, 0.099 / 1.099, 1 / 4.5, 0.081};
    constexpr std::array smpte240{1 / 0.45, 1 / 1.1115, 0.1115 / 1.1115, 1 / 4.0, 0.0913};
    switch (tag.curve) {
    case ColorTag::Curve::gamma:
        return Curve(cmsBuildGamma(nullptr, tag.gamma));
    case ColorTag::Curve::bt709:
        return Curve(cmsBuildParametricToneCurve(nullptr, 4, bt709.data()));
    case ColorTag::Curve::smpte240:
        return Curve(cmsBuildParametricToneCurve(nullptr, 4, smpte240.data()));
    default:
        return srgb_curve();
    }
}

/// Empty if the primaries lie in a line.
std::string make_rgb(const char* description, const ColorTag& tag, cmsToneCurve* curve) {
    const auto [red_x, red_y, green_x, green_y, blue_x, blue_y, white_x, white_y] = tag.chromaticities;
    const cmsCIExyY white{white_x, white_y, 1};
    const cmsCIExyYTRIPLE primaries{{red_x, red_y, 1}, {green_x, green_y, 1}, {blue_x, blue_y, 1}};
    const std::array curves{curve, curve, curve};
    const Handle profile(cmsCreateRGBProfile(&white, &primaries, curves.data()));
    if (!profile) {
        return {};
    }
    set_description(profile, description);
    return serialise(profile);
}

cmsToneCurve* curve_of(const Handle& profile, cmsTagSignature tag) {
    return static_cast<cmsToneCurve*>(cmsReadTag(profile.get(), tag));
}

bool is_matrix_only(const Handle& profile) {
    return cmsIsMatrixShaper(profile.get()) != 0 && cmsIsTag(profile.get(), cmsSigAToB0Tag) == 0 &&
           std::ranges::all_of(curve_tags, [&](auto tag) { return curve_of(profile, tag) != nullptr; });
}

Transform make_transform(const Handle& from, const Handle& to, cmsUInt32Number format) {
    // The optimised 8- and 16-bit paths are off by several levels near black.
    constexpr cmsUInt32Number flags = cmsFLAGS_NOCACHE | cmsFLAGS_NOOPTIMIZE | cmsFLAGS_COPY_ALPHA;
    return Transform(cmsCreateTransformTHR(own_context(), from.get(), format, to.get(), format,
                                           INTENT_RELATIVE_COLORIMETRIC, flags));
}

Transform require_transform(const Profile& from, const Profile& to, cmsUInt32Number format) {
    Transform transform = make_transform(open(from), open(to), format);
    if (!transform) {
        throw Error("colours cannot be converted to that profile");
    }
    return transform;
}

} // namespace

std::optional<Profile> Profile::from_rgb(std::string icc) {
    const Handle profile = open(icc);
    if (!profile || cmsGetColorSpace(profile.get()) != cmsSigRgbData ||
        !make_transform(profile, open(Profile()), TYPE_RGB_FLT)) {
        return std::nullopt;
    }
    return Profile(std::move(icc));
}

std::optional<Profile> Profile::from_grey(const std::string& icc) {
    const Handle profile = open(icc);
    cmsToneCurve* const curve = profile ? curve_of(profile, cmsSigGrayTRCTag) : nullptr;
    if (curve == nullptr) {
        return std::nullopt;
    }
    return Profile(make_rgb("sRGB primaries with a grey profile's curve", {}, curve));
}

std::optional<Profile> Profile::from_tag(const ColorTag& tag) {
    const auto is_like = [&](const ColorTag& other) {
        return tag.has_primaries_of(other) && tag.curve == other.curve && std::abs(tag.gamma - other.gamma) < 0.002;
    };
    if (is_like({})) {
        return Profile();
    }
    if (is_like(ColorTag::display_p3()) || is_like(ColorTag::adobe_rgb())) {
        return tag.curve == ColorTag::Curve::srgb ? display_p3() : adobe_rgb();
    }
    const bool is_sane = tag.gamma >= 0.1 && tag.gamma <= 10 && tag.chromaticities.back() > 0.01 &&
                         std::ranges::all_of(tag.chromaticities, [](double value) { return std::abs(value) <= 2; });
    return is_sane ? from_rgb(make_rgb("As the source was tagged", tag, curve_of(tag).get())) : std::nullopt;
}

Profile Profile::read(const std::filesystem::path& file) {
    std::optional<Profile> profile = from_rgb(read_file(file, 32 * mebibyte));
    if (!profile) {
        throw FileError(file, "is not an RGB ICC profile");
    }
    return *std::move(profile);
}

Profile Profile::srgb() {
    static const Profile profile(make_rgb("sRGB", {}, srgb_curve().get()));
    return profile;
}

Profile Profile::display_p3() {
    static const Profile profile(make_rgb("Display P3", ColorTag::display_p3(), srgb_curve().get()));
    return profile;
}

Profile Profile::adobe_rgb() {
    static const Profile profile(
        make_rgb("Compatible with Adobe RGB (1998)", ColorTag::adobe_rgb(), curve_of(ColorTag::adobe_rgb()).get()));
    return profile;
}

bool Profile::is_like_srgb() const {
    if (!embedded()) {
        return true;
    }
    // Not the primaries themselves: near zero the curve magnifies the rounding in a profile's matrix.
    const std::vector<float> probes{0.9F, 0.2F, 0.2F, 0.2F, 0.9F,  0.2F,  0.2F, 0.2F,
                                    0.9F, 0.5F, 0.5F, 0.5F, 0.05F, 0.05F, 0.05F};
    std::vector<float> converted = probes;
    convert_colors(converted, *this, Profile());
    return std::ranges::equal(probes, converted, [](float a, float b) { return std::abs(a - b) < 1.0F / 255; });
}

bool Profile::is_linear() const {
    const Handle profile = open(*this);
    return is_matrix_only(profile) &&
           std::abs(cmsEvalToneCurveFloat(curve_of(profile, cmsSigGreenTRCTag), 0.5F) - 0.5F) < 0.001F;
}

std::optional<ToneCurves> Profile::own_curves() const {
    if (!embedded()) {
        return std::nullopt;
    }
    constexpr int points = ToneCurves::points;
    const auto at = [](int i) { return float(i % points) / (points - 1); };
    std::vector<float> light(3 * points);
    if (const Handle profile = open(*this); is_matrix_only(profile)) {
        for (int i = 0; i < 3 * points; ++i) {
            light[i] = cmsEvalToneCurveFloat(curve_of(profile, curve_tags.at(i / points)), at(i));
        }
    } else {
        // A profile of tables has no curves to read, so its greys stand for them.
        std::vector<float> greys(3 * points);
        std::ranges::generate(greys, [&, i = 0]() mutable { return at(i++ / 3); });
        convert_colors(greys, *this, srgb().with_linear_curve(true));
        std::ranges::generate(light, [&, i = 0]() mutable { return greys[3 * (i++ % points) + 1]; });
    }
    ToneCurves curves;
    bool is_srgb = true;
    for (int i = 0; i < 3 * points; ++i) {
        is_srgb = is_srgb && std::abs(linear_to_srgb(light[i]) - at(i)) < 0.5 / 255;
        const float root = std::sqrt(std::clamp(light[i], 0.0F, 1.0F));
        curves.decode.push_back(i % points == 0 ? root : std::max(root, curves.decode.back()));
    }
    for (int i = 0; i < 3 * points; ++i) {
        const auto first = curves.decode.begin() + i / points * points;
        const auto above = std::lower_bound(first + 1, first + points - 1, at(i));
        const float share = std::clamp((at(i) - above[-1]) / std::max(*above - above[-1], 1e-9F), 0.0F, 1.0F);
        curves.encode.push_back((float(above - first - 1) + share) / (points - 1));
    }
    return is_srgb ? std::nullopt : std::optional(std::move(curves));
}

Profile Profile::with_linear_curve(bool linear) const {
    if (!embedded()) {
        return *this;
    }
    const Handle profile = open(*this);
    const Curve curve = linear ? Curve(cmsBuildGamma(nullptr, 1)) : srgb_curve();
    for (const cmsTagSignature tag : curve_tags) {
        cmsWriteTag(profile.get(), tag, curve.get());
    }
    set_description(profile, linear ? "Source primaries, linear" : "Source primaries, sRGB curve");
    return Profile(serialise(profile));
}

std::string grey_icc_of(const ColorTag& tag) {
    const Handle profile(cmsCreateGrayProfile(cmsD50_xyY(), curve_of(tag).get()));
    set_description(profile, "Grey, as the source was tagged");
    return serialise(profile);
}

std::optional<ColorTag> cicp_of(std::string_view icc) {
    constexpr auto cicp = cmsTagSignature(0x63696370);
    // After the type's name and four spare bytes.
    std::array<std::uint8_t, 12> bytes{};
    const Handle profile = open(icc);
    return profile && cmsReadRawTag(profile.get(), cicp, bytes.data(), bytes.size()) == bytes.size()
               ? ColorTag::from_cicp(bytes[8], bytes[9])
               : std::nullopt;
}

Image convert_pixels(const Image& pixels, const Profile& from, const Profile& to) {
    constexpr std::array<cmsUInt32Number, 3> formats{TYPE_RGBA_8, TYPE_RGBA_16, TYPE_RGBA_FLT};
    const Transform transform = require_transform(from, to, formats.at(static_cast<std::size_t>(pixels.depth())));
    Image result(pixels.size(), pixels.depth());
    result.set_opaque(pixels.opaque());
    parallel_rows(pixels.size(), [&](int y) {
        cmsDoTransform(transform.get(), pixels.row(y), result.row(y), static_cast<cmsUInt32Number>(pixels.width()));
    });
    return result;
}

void convert_colors(std::span<float> colors, const Profile& from, const Profile& to) {
    cmsDoTransform(require_transform(from, to, TYPE_RGB_FLT).get(), colors.data(), colors.data(),
                   static_cast<cmsUInt32Number>(colors.size() / 3));
}

std::optional<MatrixConversion> matrix_conversion(const Profile& from, const Profile& to) {
    const Handle source = open(from);
    const Handle target = open(to);
    if (!is_matrix_only(source) || !is_matrix_only(target)) {
        return std::nullopt;
    }
    MatrixConversion conversion;
    for (const cmsTagSignature tag : curve_tags) {
        const cmsToneCurve* const decode = curve_of(source, tag);
        const Curve encode(cmsReverseToneCurve(curve_of(target, tag)));
        for (int i = 0; i < MatrixConversion::curve_points; ++i) {
            const float at = float(i) / (MatrixConversion::curve_points - 1);
            conversion.decode.push_back(cmsEvalToneCurveFloat(decode, at));
            conversion.encode.push_back(cmsEvalToneCurveFloat(encode.get(), at * at));
        }
    }
    // With both curves made straight, the primaries convert to the columns of the matrix.
    std::array<float, 9> columns{1, 0, 0, 0, 1, 0, 0, 0, 1};
    const auto linear = [](const Profile& profile) {
        return (profile.embedded() ? profile : Profile::srgb()).with_linear_curve(true);
    };
    convert_colors(columns, linear(from), linear(to));
    for (std::size_t i = 0; i < columns.size(); ++i) {
        conversion.matrix.at(i) = columns.at(i % 3 * 3 + i / 3);
    }
    return conversion;
}

} // namespace lorikeet::io
