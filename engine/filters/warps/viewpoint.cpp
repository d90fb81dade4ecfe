#include "engine/filters/warps/viewpoint.hpp"

#include <opencv2/core.hpp>

#include <numbers>

namespace lorikeet::filters {
namespace {

constexpr double radians = std::numbers::pi / 180;

/// In the plane of two axes, from the first towards the second.
cv::Matx33d rotation(int first, int second, double degrees) {
    cv::Matx33d matrix = cv::Matx33d::eye();
    matrix(first, first) = matrix(second, second) = std::cos(degrees * radians);
    matrix(second, first) = std::sin(degrees * radians);
    matrix(first, second) = -matrix(second, first);
    return matrix;
}

Point through(const cv::Matx33d& homography, Point place) {
    const cv::Vec3d ray = homography * cv::Vec3d(place.x, place.y, 1);
    // What is behind the camera goes far away.
    return Point{ray[0], ray[1]} * (1 / std::max(ray[2], 1e-3));
}

} // namespace

Bend Viewpoint::bend(Size size) const {
    const Point middle{size.width / 2.0, size.height / 2.0};
    const double focal_length = 2 * middle.length() * 28 / std::hypot(36, 24);
    const cv::Matx33d camera{focal_length, 0, middle.x, 0, focal_length, middle.y, 0, 0, 1};
    const cv::Matx33d turned =
        camera * rotation(2, 0, across) * rotation(1, 2, up) * rotation(0, 1, clockwise) * camera.inv();
    const Point shift = middle - through(turned, middle);
    const cv::Matx33d homography = cv::Matx33d{1, 0, shift.x, 0, 1, shift.y, 0, 0, 1} * turned;
    return {std::bind_front(through, homography), std::bind_front(through, homography.inv()), hash_of(*this, size)};
}

Viewpoint Viewpoint::straightening(std::span<const Line> lines, Size size) {
    const auto slant_of = [&](const Line& line, const cv::Vec3d& angles) {
        const Bend bent = Viewpoint{angles[0], angles[1], angles[2]}.bend(size);
        const Point drawn = line[1] - line[0];
        const Point made = bent.forwards(line[1]) - bent.forwards(line[0]);
        return (std::abs(drawn.y) > std::abs(drawn.x) ? made.x : made.y) / std::max(made.length(), 1e-9) / radians;
    };
    // Gauss-Newton. A slight pull towards no turn settles what the lines leave open, and a turn about the lens's axis
    // is pulled least, so that one line only levels the picture.
    const cv::Matx33d pull = cv::Matx33d::diag({1e-4, 1e-4, 1e-6});
    cv::Vec3d angles;
    for (int turn = 0; turn < 30; ++turn) {
        cv::Matx33d normal = pull;
        cv::Vec3d gradient = pull * angles;
        for (const Line& line : lines) {
            cv::Vec3d slopes;
            for (int i = 0; i < 3; ++i) {
                cv::Vec3d nudged = angles;
                nudged[i] += 1e-3;
                slopes[i] = (slant_of(line, nudged) - slant_of(line, angles)) / 1e-3;
            }
            normal += slopes * slopes.t();
            gradient += slopes * slant_of(line, angles);
        }
        const cv::Vec3d step = normal.inv() * gradient;
        for (int i = 0; i < 3; ++i) {
            angles[i] = std::clamp(angles[i] - std::clamp(step[i], -5.0, 5.0), -most_tilt, most_tilt);
        }
    }
    return {angles[0], angles[1], angles[2]};
}

} // namespace lorikeet::filters
