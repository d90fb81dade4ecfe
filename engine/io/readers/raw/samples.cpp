#include "engine/io/readers/raw/samples.hpp"

#include "engine/core/threads/parallel.hpp"
#include "engine/io/readers/raw/gain_maps.hpp"

#include <libraw/libraw.h>
#include <opencv2/core.hpp>

#include <numeric>

namespace lorikeet::io {
namespace {

using Layout = Sensor::Layout;

/// By EXIF's numbers for light sources. Zero if it is not known.
double kelvins_of(int illuminant) {
    static const std::map<int, double> known{{1, 5500},  {2, 4150},  {3, 2850},  {4, 5500},  {9, 5500},
                                             {10, 6500}, {11, 7500}, {12, 6430}, {13, 5000}, {14, 4150},
                                             {15, 3450}, {17, 2856}, {18, 4874}, {19, 6774}, {20, 5503},
                                             {21, 6504}, {22, 7504}, {23, 5003}, {24, 3200}};
    return known.contains(illuminant) ? known.at(illuminant) : 0;
}

std::optional<Sensor::Calibration> calibration(double kelvins, const cv::Matx33d& to_camera) {
    const cv::Vec3d white = to_camera * cv::Vec3d(1, 1, 1);
    if (kelvins == 0 || !cv::checkRange(to_camera) || std::abs(cv::determinant(to_camera)) < 1e-6 ||
        std::min({white[0], white[1], white[2]}) <= 0) {
        return std::nullopt;
    }
    Sensor::Calibration made{kelvins};
    std::ranges::copy(to_camera.val, made.to_camera.begin());
    return made;
}

std::optional<Sensor::Calibration> dng_calibration(const libraw_colordata_t& color, std::size_t index) {
    const cv::Matx33d srgb_to_xyz{0.4124, 0.3576, 0.1805, 0.2126, 0.7152, 0.0722, 0.0193, 0.1192, 0.9505};
    const libraw_dng_color_t& given = color.dng_color[index];
    cv::Matx33d from_xyz;
    for (int i = 0; i < 9; ++i) {
        const float own = given.calibration[i / 3][i / 3] * color.dng_levels.analogbalance[i / 3];
        from_xyz.val[i] = given.colormatrix[i / 3][i % 3] * (own > 0 ? own : 1);
    }
    return calibration(kelvins_of(given.illuminant), from_xyz * srgb_to_xyz);
}

} // namespace

SensorSamples::SensorSamples(LibRaw& raw, const Rect& crop, int orientation, unsigned white)
    : raw_(&raw), crop_(crop), orientation_(orientation), white_(float(white)) {}

std::optional<SensorSamples> SensorSamples::of(LibRaw& raw, const Rect& crop, int orientation, const DngFields& dng,
                                               unsigned white) {
    const libraw_rawdata_t& data = raw.imgdata.rawdata;
    const libraw_image_sizes_t& sizes = data.sizes;
    const bool is_mosaic = data.iparams.filters != 0;
    const bool has_samples =
        data.raw_image != nullptr || (!is_mosaic && (data.color4_image != nullptr || data.color3_image != nullptr));
    // Phase One's files need corrections that only LibRaw's own development makes.
    if (!has_samples || data.ioparams.fuji_width != 0 || data.ioparams.zero_is_bad != 0 ||
        data.color.phase_one_data.format != 0 || (data.iparams.colors != 3 && data.iparams.colors != 1) ||
        std::abs(sizes.pixel_aspect - 1) > 0.005 ||
        !Rect{0, 0, sizes.raw_width, sizes.raw_height}.contains(crop.moved(sizes.left_margin, sizes.top_margin)) ||
        std::min(crop.width, crop.height) < 6) {
        return std::nullopt;
    }
    SensorSamples samples(raw, crop, orientation, white);
    if (data.iparams.colors == 1) {
        samples.sensor_.layout = Layout::monochrome;
    } else if (is_mosaic ? !samples.find_pattern() : data.raw_image != nullptr) {
        return std::nullopt;
    } else {
        samples.find_colors();
    }
    samples.find_shading(dng);
    samples.sensor_.baseline_exposure = dng.baseline_exposure;
    return samples;
}

std::pair<int, int> SensorSamples::stored_place(int x, int y) const {
    const bool transposed = orientation_ >= 5;
    const Size upright = transposed ? Size{crop_.height, crop_.width} : crop_.size();
    x = orientation_ == 2 || orientation_ == 3 || orientation_ == 6 || orientation_ == 7 ? upright.width - 1 - x : x;
    y = orientation_ == 3 || orientation_ == 4 || orientation_ == 7 || orientation_ == 8 ? upright.height - 1 - y : y;
    return {crop_.x + (transposed ? y : x), crop_.y + (transposed ? x : y)};
}

int SensorSamples::stored_color(int x, int y) const {
    return raw_->imgdata.idata.filters != 0 ? raw_->COLOR(y, x) & 3 : 0;
}

float SensorSamples::black_at(int x, int y, int color) const {
    // After one for each colour come the rows and columns of a pattern of them, and the pattern.
    const libraw_colordata_t& levels = raw_->imgdata.rawdata.color;
    const unsigned rows = levels.cblack[4];
    const unsigned columns = levels.cblack[5];
    const bool has_pattern = rows > 0 && columns > 0 && std::uint64_t{rows} * columns <= std::size(levels.cblack) - 6;
    return float(levels.black) + float(levels.cblack[color]) +
           float(has_pattern ? levels.cblack[6 + unsigned(y) % rows * columns + unsigned(x) % columns] : 0);
}

bool SensorSamples::find_pattern() {
    const auto fits = [this] {
        for (int i = 0; i < 36; ++i) {
            const auto [x, y] = stored_place(i % 6, i / 6);
            if (const int color = stored_color(x, y); (color == 3 ? 1 : color) != sensor_.color_at(i % 6, i / 6)) {
                return false;
            }
        }
        return true;
    };
    // Both patterns are themselves, shifted, when they are turned or mirrored.
    for (const Layout layout : {Layout::bayer, Layout::x_trans}) {
        sensor_.layout = layout;
        for (int phase = 0; phase < sensor_.period() * sensor_.period(); ++phase) {
            sensor_.phase_x = phase % sensor_.period();
            sensor_.phase_y = phase / sensor_.period();
            if (fits()) {
                return true;
            }
        }
    }
    return false;
}

void SensorSamples::find_colors() {
    const libraw_colordata_t& color = raw_->imgdata.rawdata.color;
    // LibRaw's matrix is for samples that `pre_mul` has balanced for daylight.
    cv::Matx33d from_camera;
    for (int i = 0; i < 9; ++i) {
        from_camera.val[i] = color.rgb_cam[i / 3][i % 3] * color.pre_mul[i % 3];
    }
    const std::array pair{dng_calibration(color, 0), dng_calibration(color, 1)};
    if (const auto& [first, second] = pair; first && second && first->kelvins != second->kelvins) {
        sensor_.calibrations = {*first, *second};
        std::ranges::sort(sensor_.calibrations, {}, &Sensor::Calibration::kelvins);
    } else {
        sensor_.calibrations = {calibration(6500, from_camera.inv()).value_or(Sensor::Calibration())};
    }
    const auto is_usable = [](const float* gains) {
        return std::all_of(gains, gains + 3,
                           [&](float gain) { return gain > 0 && gain < 50 * gains[1] && gain > gains[1] / 50; });
    };
    for (const float* const gains : {color.pre_mul, color.cam_mul}) {
        if (is_usable(gains)) {
            sensor_.neutral_as_shot = {gains[1] / gains[0], 1, gains[1] / gains[2]};
        }
    }
}

void SensorSamples::find_shading(const DngFields& dng) {
    const std::vector<GainMap> maps = read_gain_maps(dng.opcodes);
    if (maps.empty()) {
        return;
    }
    constexpr int side = 96;
    const Size upright = orientation_ >= 5 ? Size{crop_.height, crop_.width} : crop_.size();
    const libraw_image_sizes_t& active = raw_->imgdata.rawdata.sizes;
    const int period = sensor_.period();
    sensor_.shading.cells = {side, side};
    for (int cell = 0; cell < side * side * 3; ++cell) {
        const int color = cell % 3;
        const int plane = sensor_.layout == Layout::full_color ? color : 0;
        const int left = std::min((2 * (cell / 3 % side) + 1) * upright.width / (2 * side), upright.width - period);
        const int top = std::min((2 * (cell / 3 / side) + 1) * upright.height / (2 * side), upright.height - period);
        // A colour gets the mean over its samples in one period.
        double sum = 0;
        int count = 0;
        for (int i = 0; i < period * period; ++i) {
            if (period == 1 || sensor_.color_at(left + i % period, top + i / period) == color) {
                const auto [x, y] = stored_place(left + i % period, top + i / period);
                double gain = 1;
                for (const GainMap& map : maps) {
                    gain *= map.covers(x, y, plane)
                                ? map.gain_at({(x + 0.5) / active.width, (y + 0.5) / active.height}, plane)
                                : 1;
                }
                sum += gain;
                ++count;
            }
        }
        sensor_.shading.gains.push_back(float(std::min(sum / count, 100.0)));
    }
}

void SensorSamples::read(int top, const Image& strip) const {
    const libraw_rawdata_t& data = raw_->imgdata.rawdata;
    const std::uint16_t* first = data.raw_image;
    int stored = 1;
    if (first == nullptr) {
        stored = data.color4_image != nullptr ? 4 : 3;
        first = stored == 4 ? data.color4_image[0] : data.color3_image[0];
    }
    const int planes = sensor_.layout == Layout::full_color ? 3 : 1;
    // The black levels repeat along a row.
    const int repeat =
        int(std::min<std::uint64_t>(std::lcm<std::uint64_t>(6, std::max(data.color.cblack[5], 1U)), strip.width()));
    parallel_rows(strip.size(), [&](int row) {
        const int y = crop_.y + top + row;
        const std::uint16_t* const from = first + std::size_t(y + data.sizes.top_margin) * data.sizes.raw_pitch / 2 +
                                          std::ptrdiff_t(crop_.x + data.sizes.left_margin) * stored;
        auto* const to = strip.row<std::array<std::uint16_t, 4>>(row);
        for (int i = 0; i < repeat * planes; ++i) {
            const int plane = i / repeat;
            const int column = crop_.x + i % repeat;
            const float black = black_at(column, y, planes == 3 ? plane : stored_color(column, y));
            const float gain = (65'535 - Sensor::black) / std::max(white_ - black, 1.0F);
            for (int x = i % repeat; x < strip.width(); x += repeat) {
                const auto value = std::uint16_t(std::clamp(
                    (float(from[x * stored + plane]) - black) * gain + (Sensor::black + 0.5F), 0.0F, 65'535.0F));
                if (plane == 0) {
                    to[x] = {value, value, value, 65'535};
                } else {
                    to[x][plane] = value;
                }
            }
        }
    });
}

} // namespace lorikeet::io
