#include "engine/core/error.hpp"
#include "engine/core/image/srgb.hpp"
#include "engine/filters/filter.hpp"
#include "engine/filters/raw/camera_color.hpp"
#include "engine/filters/raw/highlights.hpp"
#include "engine/filters/shared_function.hpp"

#include <fmt/format.h>
#include <opencv2/core.hpp>

namespace lorikeet::shaders {
#include "filters/raw/evened_shading.glsl"
#include "filters/raw/from_camera.glsl"
#include "filters/raw/hue_keeping_curve.glsl"
#include "filters/raw/rebalanced.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters::library {
namespace {

struct Space {
    /// From linear sRGB.
    cv::Matx33d matrix;
    io::Profile profile;
};

const Space& space_of(const Settings& settings) {
    // All have sRGB's curve, which later steps assume. ITU-T H.273 gives it the number 13, and Rec. 2020's primaries 9.
    static const std::map<std::string, Space, std::less<>> spaces{
        {"srgb", {cv::Matx33d::eye()}},
        {"display-p3",
         {{0.822462, 0.177538, 0, 0.033194, 0.966806, 0, 0.017083, 0.072397, 0.910520}, io::Profile::display_p3()}},
        {"rec2020",
         {{0.627404, 0.329283, 0.043313, 0.069097, 0.919540, 0.011363, 0.016391, 0.088013, 0.895596},
          io::Profile::from_tag(io::ColorTag::from_cicp(9, 13).value_or(io::ColorTag())).value_or(io::Profile())}}};
    return spaces.at(settings.text("space"));
}

Triple neutral_for(const Context& step) {
    const io::Sensor& sensor = *step.sensor;
    if (sensor.layout == io::Sensor::Layout::monochrome) {
        return {1, 1, 1};
    }
    if (step.number("temperature") != automatic) {
        return neutral_of(sensor, {step.number("temperature"), step.number("tint")});
    }
    const double less_green = std::exp2(-step.number("tint"));
    return {sensor.neutral_as_shot[0] * less_green, 1, sensor.neutral_as_shot[2] * less_green};
}

/// Cameras put middle grey about a tenth of the way to saturation. This takes it to sRGB's, and nears white slowly.
double finished(double light) {
    const double power = std::pow(light, 1.55);
    return std::min(1.03 * power / (power + 0.1247), 1.0);
}

PixelOp tone_curve(bool finishes, double highlight_gain) {
    constexpr int points = 2049;
    // Of encoded values, which is six stops above white.
    constexpr double range = 6;
    std::vector<float> curve;
    for (int i = 0; i < points; ++i) {
        double light = srgb_to_linear(range * i / (points - 1));
        const auto stops_over_grey = float(std::log2(std::max(light, 1e-6) / 0.1));
        light *= std::exp2(1.6 * highlight_gain * shaders::smoothstep(0, 4, stops_over_grey));
        curve.push_back(float(linear_to_srgb(finishes ? finished(light) : light)));
    }
    return per_pixel<shaders::hue_keeping_curve>("raw/hue_keeping_curve", make_table(std::move(curve)), points, range);
}

/// On camera colours; see raw/demosaic.hpp.
Operations build(const Context& step) {
    const io::Sensor& sensor = *step.sensor;
    Operations operations;
    const bool rebuilds = !step.statistics->empty();
    if (rebuilds) {
        operations.emplace_back(rebuilt_highlights(sensor, step.statistics, step.size));
    }
    const Triple neutral = neutral_for(step);
    const auto gain = [&](std::size_t c) { return float(sensor.neutral_as_shot.at(c) / neutral.at(c)); };
    // Clipping at the first channel to saturate leaves blown areas white.
    const double white = rebuilds ? 1e6 : 1 / std::ranges::max(neutral);
    operations.emplace_back(
        per_pixel<shaders::rebalanced>("raw/rebalanced", shaders::vec3(gain(0), gain(1), gain(2)), white));
    if (const auto& [cells, gains] = sensor.shading; !gains.empty()) {
        operations.emplace_back(per_pixel<shaders::evened_shading>(
            "raw/evened_shading", Position{},
            shaders::vec2(float(cells.width) / float(step.size.width), float(cells.height) / float(step.size.height)),
            make_table(gains), cells.width, cells.height));
    }
    // The channel that saturates first then reaches 1, as it does in the camera.
    const double exposure =
        std::exp2(step.number("exposure") + sensor.baseline_exposure) * std::ranges::max(sensor.neutral_as_shot);
    const cv::Matx33f matrix = space_of(step).matrix * cv::Matx33d(balanced_to_srgb(sensor, neutral).data()) * exposure;
    const auto row = [&](int i) { return shaders::vec3(matrix(i, 0), matrix(i, 1), matrix(i, 2)); };
    const bool finishes = step.text("tone") != "none";
    operations.emplace_back(per_pixel<shaders::from_camera>("raw/from_camera", row(0), row(1), row(2), int(finishes)));
    if (finishes || step.number("highlight-gain") != 0) {
        operations.emplace_back(tone_curve(finishes, step.number("highlight-gain")));
    }
    return operations;
}

void check(const Settings& settings) {
    if (const double kelvins = settings.number("temperature"); kelvins != automatic && kelvins < WhitePoint::warmest) {
        throw UsageError(fmt::format("temperature must be auto, or from {} to {}, not {}", WhitePoint::warmest,
                                     WhitePoint::coolest, kelvins));
    }
}

} // namespace

Filter develop() {
    return {
        .name = "develop",
        .title = "Develop RAW",
        .category = Category::tone,
        .help = "Turns a camera's RAW data into a photo, before all other steps. It leaves other files as they are.",
        .params =
            {
                number("exposure", {.min = -6, .max = 6, .initial = 0, .unit = "EV"}, "In stops."),
                with_role(Role::camera_temperature,
                          number("temperature",
                                 {.min = automatic, .max = WhitePoint::coolest, .initial = automatic, .unit = "K"},
                                 "Of the light, from 2500. With auto, or -1, the white balance is as shot.")),
                with_role(Role::tint, number("tint", {.min = -1, .max = 1, .initial = 0},
                                             "Positive is towards magenta, in stops of green. With temperature=auto, "
                                             "it counts from the tint as shot.")),
                number("highlight-gain", {.min = -1, .max = 1, .initial = 0},
                       "Negative darkens what is bright, and brings back its detail."),
                choice("highlights", {"rebuild", "clip"},
                       "Whether a channel that has saturated is rebuilt from the others, or all are cut off there."),
                choice("tone", {"standard", "none"}, "The tone curve. With none, light is only encoded."),
                choice("demosaic", {"fast", "network"},
                       "The network keeps finer detail, and needs a GPU to be quick. Views of half the size or less "
                       "use neither."),
                boolean("hot-pixels", true, "Mend single samples that are far too bright."),
                choice("space", {"srgb", "display-p3", "rec2020"}, "The colour space of the result."),
            },
        .build = build,
        .example = "exposure=0.5",
        .check = check,
        .output_profile = [](const Settings& settings,
                             const Attachment* /*file*/) { return space_of(settings).profile; },
        .develops = true,
        .without_network = "demosaic=fast",
    };
}

} // namespace lorikeet::filters::library
