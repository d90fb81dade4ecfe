#include "engine/filters/raw/demosaic.hpp"

#include "engine/filters/geometry/remap.hpp"
#include "engine/filters/networks/bundled_network.hpp"
#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/raw/balanced_colors.glsl"
#include "filters/raw/balanced_mosaic.glsl"
#include "filters/raw/bayer_colors.glsl"
#include "filters/raw/bayer_differences.glsl"
#include "filters/raw/bayer_green.glsl"
#include "filters/raw/binned_mosaic.glsl"
#include "filters/raw/network_light.glsl"
#include "filters/raw/network_root.glsl"
#include "filters/raw/x_trans_colors.glsl"
#include "filters/raw/x_trans_green.glsl"
#include "filters/raw/x_trans_refined.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {
using Layout = io::Sensor::Layout;
namespace {

/// More than any method reads, and a whole number of either pattern.
constexpr int frame_margin = 12;
constexpr double black = io::Sensor::black / 65'535.0;

/// Beyond the picture's edges, its last period repeats.
TableData line_of_frame(int frame, int start, int length, int period, int index_step) {
    std::vector<float> table;
    for (int i = 0; i < frame; ++i) {
        int place = i - start;
        place += place < 0 ? round_up(-place, period) : -round_up(std::max(place - length + 1, 0), period);
        table.insert(table.end(), {float(std::clamp(place, 0, length - 1)), float(i % period * index_step)});
    }
    return make_table(std::move(table));
}

shaders::vec3 balancing_gains(const io::Sensor& sensor) {
    const auto gain = [&](std::size_t c) { return float(1 / (sensor.neutral_as_shot.at(c) * (1 - black))); };
    return {gain(0), gain(1), gain(2)};
}

AreaOp within_frame(Size frame, int reach, double cost) {
    return {.size = frame, .reads = margin(reach, reach), .weighs_alpha = false, .cost = cost};
}

} // namespace

Demosaic::Demosaic(const io::Sensor& sensor, Size size)
    : sensor_(sensor), picture_(Rect::of(size).moved(frame_margin + sensor.phase_x, frame_margin + sensor.phase_y)),
      frame_{round_up(picture_.right() + frame_margin, 6), round_up(picture_.bottom() + frame_margin, 6)},
      columns_(line_of_frame(frame_.width, picture_.x, size.width, sensor.period(), 1)),
      rows_(line_of_frame(frame_.height, picture_.y, size.height, sensor.period(), sensor.period())) {
    std::vector<float> colors(std::size_t(sensor.period()) * sensor.period());
    for (int i = 0; i < std::ssize(colors); ++i) {
        colors[i] = float(sensor.pattern_at(i % sensor.period(), i / sensor.period()));
    }
    colors_ = make_table(std::move(colors));
}

std::function<Rect(const Rect&)> Demosaic::reads_picture() const {
    return [picture = picture_, reach = sensor_.period() + 2](const Rect& part) {
        return part.clamped(picture).moved(-picture.x, -picture.y).grown(reach, reach);
    };
}

AreaOp Demosaic::balanced(bool mends_hot_pixels) const {
    const shaders::vec3 gain = balancing_gains(sensor_);
    std::vector<float> gains;
    for (const float color : *colors_) {
        gains.push_back(dot(gain, shaders::channel_of(color)));
    }
    return gathering<shaders::balanced_mosaic>(
        "raw/balanced_mosaic", {.size = frame_, .reads = reads_picture(), .weighs_alpha = false, .cost = 60}, columns_,
        rows_, make_table(std::move(gains)), black, mends_hot_pixels ? 3.0 : 1e9);
}

Operations Demosaic::fast(bool mends_hot_pixels) const {
    if (sensor_.period() == 1) {
        return {per_pixel<shaders::balanced_colors>("raw/balanced_colors", balancing_gains(sensor_), black)};
    }
    Operations operations{balanced(mends_hot_pixels)};
    if (sensor_.layout == Layout::x_trans) {
        std::ranges::move(x_trans(), std::back_inserter(operations));
        return operations;
    }
    const auto reads = [at = picture_](const Rect& part) { return part.moved(at.x, at.y).grown(2, 2); };
    operations.insert(
        operations.end(),
        {gathering<shaders::bayer_differences>("raw/bayer_differences", within_frame(frame_, 2, 30)),
         gathering<shaders::bayer_green>("raw/bayer_green", within_frame(frame_, 4, 200)),
         gathering<shaders::bayer_colors>("raw/bayer_colors",
                                          {.size = picture_.size(), .reads = reads, .weighs_alpha = false, .cost = 200},
                                          picture_.x, picture_.y)});
    return operations;
}

Operations Demosaic::x_trans() const {
    const AreaOp colors = gathering<shaders::x_trans_colors>("raw/x_trans_colors", within_frame(frame_, 2, 400),
                                                             columns_, rows_, colors_);
    return {
        gathering<shaders::x_trans_green>("raw/x_trans_green", within_frame(frame_, 2, 500), columns_, rows_, colors_),
        colors,
        gathering<shaders::x_trans_refined>("raw/x_trans_refined", within_frame(frame_, 2, 200), columns_, rows_,
                                            colors_),
        colors, without_margin()};
}

AreaOp Demosaic::binned() const {
    const bool is_bayer = sensor_.layout == Layout::bayer;
    const std::vector<float> weights =
        is_bayer ? std::vector<float>{1, 3, 3, 1} : std::vector<float>{1, 2, 2, 2, 2, 2, 1};
    // The weights of each colour's samples add up to these.
    const shaders::vec3 totals = is_bayer ? shaders::vec3(16, 32, 16) : shaders::vec3(32, 80, 32);
    const int step = bin_side();
    const int taps = int(weights.size());
    const Rect first = Rect{0, 0, taps, taps}.moved(picture_.x - (taps - step) / 2, picture_.y - (taps - step) / 2);
    const auto reads = [=, in_picture = reads_picture()](const Rect& part) {
        return in_picture(first.moved(step * part.x, step * part.y)
                              .united(first.moved(step * (part.right() - 1), step * (part.bottom() - 1))));
    };
    return gathering<shaders::binned_mosaic>(
        "raw/binned_mosaic",
        {.size = picture_.size().scaled(1.0 / step), .reads = reads, .weighs_alpha = false, .cost = 12.0 * taps * taps},
        columns_, rows_, colors_, make_table(weights), taps, step, first.x, first.y, balancing_gains(sensor_) / totals,
        black);
}

Operations Demosaic::for_network(bool mends_hot_pixels) const {
    return {balanced(mends_hot_pixels), per_pixel<shaders::network_root>("raw/network_root")};
}

nn::PictureJob Demosaic::network() const {
    return {.network =
                bundled_network(sensor_.layout == Layout::bayer ? "demosaic-bayer.onnx" : "demosaic-x-trans.onnx"),
            .name = "develop"};
}

PixelOp Demosaic::from_network() const {
    return per_pixel<shaders::network_light>("raw/network_light", Position{}, StepInput{}, columns_, rows_, colors_);
}

AreaOp Demosaic::without_margin() const {
    return remap(picture_.size(), shifted(picture_.x), shifted(picture_.y));
}

} // namespace lorikeet::filters
