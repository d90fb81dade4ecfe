#pragma once

#include "engine/core/image/image.hpp"

#include <array>
#include <functional>
#include <vector>

namespace lorikeet::io {

/// Row by row.
using Matrix3 = std::array<double, 9>;

/// Says what the pixels of an undeveloped RAW photo mean. They are upright, cropped, 16-bit and linear in light. A
/// pixel of a mosaic has its one sample in all three channels.
struct Sensor {
    /// The stored value of black, so that noise can go below it. The largest value is where the sensor saturates.
    static constexpr int black = 1024;

    enum class Layout : std::uint8_t { full_color, monochrome, bayer, x_trans };

    /// How the camera sees colours under one light.
    struct Calibration {
        double kelvins = 6500;
        /// From linear sRGB.
        Matrix3 to_camera{1, 0, 0, 0, 1, 0, 0, 0, 1};
    };

    /// Factors for red, green and blue that even out the lens's shading, for cells that cover the picture.
    struct Shading {
        Size cells;
        std::vector<float> gains;
    };

    Layout layout = Layout::full_color;
    /// Where in the layout's pattern the first pixel lies.
    int phase_x = 0;
    int phase_y = 0;
    /// One, or two with the warmer first.
    std::vector<Calibration> calibrations{{}};
    /// What the camera saw of something grey.
    std::array<double, 3> neutral_as_shot{1, 1, 1};
    /// In stops.
    double baseline_exposure = 0;
    /// Mostly without cells.
    Shading shading;
    /// LibRaw's plain development of the same file, which is made when it is first asked for. Throws FileError.
    std::function<Image()> plain;

    /// The side of the pattern that repeats; 1 without a mosaic.
    [[nodiscard]] int period() const {
        if (layout == Layout::x_trans) {
            return 6;
        }
        return layout == Layout::bayer ? 2 : 1;
    }
    /// Of a place in the pattern: 0 for red, 1 for green and 2 for blue.
    [[nodiscard]] int pattern_at(int x, int y) const {
        constexpr std::string_view x_trans = "110112112110201021112110110112021201";
        return layout == Layout::x_trans ? x_trans[y % 6 * 6 + x % 6] - '0' : x % 2 + y % 2;
    }
    /// The same of a pixel of a mosaic.
    [[nodiscard]] int color_at(int x, int y) const { return pattern_at(x + phase_x, y + phase_y); }

    /// From 0 for black to 1 where it saturates.
    static constexpr float level_of(std::uint16_t stored) { return float(stored - black) / (65'535 - black); }
};

} // namespace lorikeet::io
