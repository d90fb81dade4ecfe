#include "engine/recipe/lightroom.hpp"

#include "engine/core/text/text.hpp"
#include "engine/io/metadata/xmp.hpp"
#include "engine/recipe/basic.hpp"

#include <fmt/format.h>

#include <regex>

namespace lorikeet::recipe {
namespace {

io::xmp::Values settings_in(const std::filesystem::path& file) {
    Warnings problems;
    const std::string packet = io::xmp::read(read_file(file, 16 * mebibyte), problems);
    if (!problems.empty()) {
        throw FileError(file, "is damaged, or is no XMP");
    }
    return io::xmp::values_in(packet, io::xmp::camera_raw_space);
}

/// Whether it says something about the preset, or only refines another setting, and so changes no picture by itself.
bool is_bookkeeping(const std::string& name) {
    static const std::regex names(
        "Preset.*|Cluster|UUID|Supports.*|Requires.*|ShowIn.*|CameraModelRestriction|Copyright|ContactInfo|.*Version|"
        "Has(Settings|Crop)|AlreadyApplied|(Short|Sort|RawFile)?Name|Group|Description|.*Digest|ToneCurveName.*|Enable."
        "*|"
        "Parametric.*Split|Sharpen(Radius|Detail|EdgeMasking)|.*NoiseReduction(Detail|Contrast|Smoothness)|"
        "Grain(Size|Frequency|Seed)|PostCropVignette(Midpoint|Feather|Roundness|Style|HighlightContrast)|"
        "VignetteMidpoint|"
        "SplitToning.*(Hue|Balance)|ColorGrade(.*Hue|Blending)|Defringe.*Hue.*|PerspectiveScale|LensProfile(?!Enable).*"
        "|"
        "Upright.*|Crop(Right|Bottom|Constrain.*)|CurveRefineSaturation|OverrideLookVignette|AsShot.*|ToneCurve(Red|"
        "Green|Blue)?");
    return std::regex_match(name.substr(0, 100), names);
}

class Import {
public:
    explicit Import(io::xmp::Values settings) : settings_(std::move(settings)) {}

    Preset run() {
        Preset preset{.name = join(settings_["Name"], " ")};
        add_basics();
        add_curves();
        add_color_bands();
        if (lower_case(take_text("ConvertToGrayscale")) == "true") {
            add("grayscale", {});
        }
        add_effects();
        preset.recipe = std::move(recipe_);
        preset.left_out = left_out();
        return preset;
    }

private:
    std::string take_text(const std::string& name) {
        const auto taken = settings_.extract(name);
        return taken ? std::string(trimmed(join(taken.mapped(), " "))) : "";
    }

    static std::optional<double> number_in(std::string_view text) {
        return parse_number(text.substr(text.starts_with('+') ? 1 : 0));
    }

    double take(const std::string& name, double otherwise = 0) {
        const std::string text = take_text(name);
        const std::optional<double> number = number_in(text);
        if (!number && !text.empty()) {
            settings_[name] = {text}; // It is then listed as left out.
        }
        return number.value_or(otherwise);
    }

    static double fitted(const filters::Param& param, double value) {
        return std::round(1000 * std::clamp(value, param.min, param.max)) / 1000;
    }

    /// Unless it would change nothing.
    void add(std::string_view filter, std::initializer_list<std::pair<const char*, double>> values) {
        Step step(filters::find_filter(filter));
        for (const auto& [name, value] : values) {
            step.set(name, fitted(step.param(name), value));
        }
        if (step.has_effect()) {
            append(recipe_, std::move(step));
        }
    }

    void add_basics() {
        const auto set = [&](std::string_view title, double value) {
            if (const Adjustment& slider = adjustment(title); value != slider.value_in(recipe_)) {
                slider.set_in(recipe_, fitted(slider.param(), value));
            }
        };
        // Its Temperature and Tint are absolute, for RAW data, and mean nothing for a developed picture.
        const double mireds = 1e6 / 6500 - 0.9 * take("IncrementalTemperature");
        set("Temperature", std::round(1e6 / std::max(mireds, 1.0)));
        set("Tint", take("IncrementalTint") / 200);
        set("Exposure", take("Exposure2012"));
        set("Contrast", 1 + take("Contrast2012") / 250);
        for (const char* const title : {"Highlights", "Shadows", "Whites", "Blacks", "Clarity"}) {
            set(title, take(std::string(title) + "2012") / 100);
        }
        set("Dehaze", take("Dehaze") / 100);
        set("Vibrance", take("Vibrance") / 100);
        set("Saturation", 1 + take("Saturation") / 100);
    }

    void add_curves() {
        // Each of its four regions moves the middle of a quarter of the tones.
        std::vector<double> regions{0, 0};
        for (double middle = 0.125; const char* const name : {"Shadows", "Darks", "Lights", "Highlights"}) {
            const double moved = middle + std::clamp(take(std::string("Parametric") + name), -100.0, 100.0) / 900;
            regions.insert(regions.end(), {middle, std::round(1000 * moved) / 1000});
            middle += 0.25;
        }
        regions.insert(regions.end(), {1, 1});
        add_curve_step({{"master", regions}});

        std::map<std::string, std::vector<double>> curves;
        for (const auto& [ours, theirs] :
             {std::pair{"master", ""}, {"red", "Red"}, {"green", "Green"}, {"blue", "Blue"}}) {
            std::string text = take_text(std::string("ToneCurvePV2012") + theirs);
            std::ranges::replace(text, ',', ' ');
            for (const std::string_view word : words(text)) {
                curves[ours].push_back(std::round(1e4 * number_in(word).value_or(-1) / 255) / 1e4);
            }
        }
        add_curve_step(curves);
    }

    void add_curve_step(const std::map<std::string, std::vector<double>>& curves) {
        Step step(filters::find_filter("curves"));
        for (const auto& [name, points] : curves) {
            bool is_straight = points.size() >= 4 && points.front() == 0 && points.back() == 1;
            for (std::size_t i = 0; i + 1 < points.size(); i += 2) {
                is_straight = is_straight && points[i] == points[i + 1];
            }
            try {
                if (!is_straight) {
                    step.set(name, points);
                }
            } catch (const UsageError&) {
                settings_["ToneCurvePV2012"] = {"faulty"};
            }
        }
        if (step.has_effect()) {
            append(recipe_, std::move(step));
        }
    }

    void add_color_bands() {
        struct Band {
            const char* name;
            double hue;
            double width;
        };
        for (const auto& [name, hue, width] : {Band{"Red", 355, 10},
                                               {"Orange", 28, 6},
                                               {"Yellow", 60, 14},
                                               {"Green", 115, 40},
                                               {"Aqua", 178, 24},
                                               {"Blue", 222, 24},
                                               {"Purple", 272, 14},
                                               {"Magenta", 315, 16}}) {
            add("color-mixer", {{"band", hue},
                                {"width", width},
                                {"softness", 26},
                                {"hue", 0.3 * take(fmt::format("HueAdjustment{}", name))},
                                {"saturation", 1 + take(fmt::format("SaturationAdjustment{}", name)) / 100},
                                {"lightness", take(fmt::format("LuminanceAdjustment{}", name)) / 300}});
        }
    }

    void add_effects() {
        if (const double texture = take("Texture"); texture > 0) {
            add("sharpen", {{"amount", texture / 150}, {"sigma", 5}, {"spare-color", 1}});
        } else {
            settings_["Texture"] = {fmt::format("{}", texture)};
        }
        add("sharpen", {{"amount", take("Sharpness") / 60},
                        {"sigma", take("SharpenRadius", 1)},
                        {"spare-smooth", take("SharpenEdgeMasking") / 100},
                        {"spare-color", 1}});
        add("vignette", {{"amount", take("PostCropVignetteAmount") / -110},
                         {"radius", 0.15 + take("PostCropVignetteMidpoint", 50) / 200},
                         {"softness", 0.2 + take("PostCropVignetteFeather", 50) / 125}});
        add("grain", {{"amount", take("GrainAmount") / 1200}, {"size", 1 + take("GrainSize", 25) / 40}});
    }

    [[nodiscard]] std::vector<std::string> left_out() const {
        std::vector<std::string> names;
        for (const auto& [name, texts] : settings_) {
            const std::string text = lower_case(trimmed(join(texts, " ")));
            const bool is_off = number_in(text) == 0 || text == "false" || text == "as shot" || text == "embedded" ||
                                text == "adobe standard" || (name == "WhiteBalance" && text == "custom");
            if (!is_off && !is_bookkeeping(name)) {
                names.push_back(name);
            }
        }
        return names;
    }

    io::xmp::Values settings_;
    Recipe recipe_;
};

} // namespace

bool looks_like_lightroom_preset(const std::filesystem::path& file) {
    try {
        return !settings_in(file).empty();
    } catch (const FileError&) {
        return false;
    }
}

Preset read_lightroom_preset(const std::filesystem::path& file) {
    io::xmp::Values settings = settings_in(file);
    if (settings.empty()) {
        throw FileError(file, "is not a preset: it has no settings of Lightroom or Camera Raw");
    }
    return Import(std::move(settings)).run();
}

} // namespace lorikeet::recipe
