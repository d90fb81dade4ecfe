#include "engine/filters/raw/camera_color.hpp"

#include <opencv2/core.hpp>

namespace lorikeet::filters {
namespace {

cv::Vec3d as_vector(const Triple& triple) {
    return {triple[0], triple[1], triple[2]};
}

/// Between two calibrations, by the inverse of the temperature, as DNG has it.
cv::Matx33d to_camera(const io::Sensor& sensor, double kelvins) {
    const io::Sensor::Calibration& warm = sensor.calibrations.front();
    const io::Sensor::Calibration& cool = sensor.calibrations.back();
    const double share =
        &warm == &cool ? 0
                       : std::clamp((1 / kelvins - 1 / warm.kelvins) / (1 / cool.kelvins - 1 / warm.kelvins), 0.0, 1.0);
    return cv::Matx33d(warm.to_camera.data()) * (1 - share) + cv::Matx33d(cool.to_camera.data()) * share;
}

/// Within linear sRGB, makes `white` white by Bradford's transform.
cv::Matx33d adaptation(const cv::Vec3d& white) {
    const cv::Matx33d bradford{0.8951, 0.2664, -0.1614, -0.7502, 1.7135, 0.0367, 0.0389, -0.0685, 1.0296};
    const cv::Matx33d to_cones =
        bradford * cv::Matx33d{0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505};
    const cv::Vec3d wanted = to_cones * cv::Vec3d(1, 1, 1);
    const cv::Vec3d seen = to_cones * white;
    const auto gain = [&](int cone) { return wanted[cone] / std::max(seen[cone], 1e-3); };
    return to_cones.inv() * cv::Matx33d::diag({gain(0), gain(1), gain(2)}) * to_cones;
}

} // namespace

Triple neutral_of(const io::Sensor& sensor, const WhitePoint& light) {
    const cv::Vec3d seen = to_camera(sensor, light.temperature) * as_vector(light.color());
    const double green = std::max(seen[1], 1e-3) * std::exp2(light.tint);
    return {std::max(seen[0] / green, 0.02), 1, std::max(seen[2] / green, 0.02)};
}

WhitePoint light_of(const io::Sensor& sensor, const Triple& neutral) {
    // Blue against red rises with the temperature, and the tint changes neither.
    double low = WhitePoint::warmest;
    double high = WhitePoint::coolest;
    while (high - low > 0.5) {
        const double middle = (low + high) / 2;
        const Triple seen = neutral_of(sensor, {middle});
        (seen[2] * neutral[0] < neutral[2] * seen[0] ? low : high) = middle;
    }
    const Triple seen = neutral_of(sensor, {low});
    return {low,
            std::clamp(std::log2(neutral[1] * std::sqrt(seen[0] * seen[2] / (neutral[0] * neutral[2]))), -1.0, 1.0)};
}

io::Matrix3 balanced_to_srgb(const io::Sensor& sensor, const Triple& neutral) {
    const cv::Matx33d camera = to_camera(sensor, light_of(sensor, neutral).temperature);
    // A single matrix is for daylight, and serves best on colours that are balanced as if they had been taken in it.
    const cv::Vec3d grey = sensor.calibrations.size() > 1 ? as_vector(neutral) : camera * cv::Vec3d(1, 1, 1);
    const cv::Matx33d made = adaptation(camera.inv() * grey) * camera.inv() * cv::Matx33d::diag(grey);
    io::Matrix3 matrix{};
    std::ranges::copy(made.val, matrix.begin());
    return matrix;
}

Triple mean_levels(const io::Sensor& sensor, const Image& samples, const Rect& part) {
    Triple sums{};
    Triple counts{};
    for (int y = part.y; y < part.bottom(); ++y) {
        for (int i = 3 * part.x; i < 3 * part.right(); ++i) {
            if (const int color = i % 3; sensor.period() == 1 || sensor.color_at(i / 3, y) == color) {
                sums.at(color) += io::Sensor::level_of(samples.row<std::uint16_t>(y)[i / 3 * 4 + color]);
                ++counts.at(color);
            }
        }
    }
    std::ranges::transform(sums, counts, sums.begin(),
                           [](double sum, double count) { return sum / std::max(count, 1.0); });
    return sums;
}

} // namespace lorikeet::filters
