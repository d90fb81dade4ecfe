#pragma once

#include "engine/filters/operation.hpp"
#include "engine/io/sensor.hpp"
#include "engine/nn/picture/picture_job.hpp"

namespace lorikeet::filters {

/// The operations that make *camera colours* of an undeveloped picture: red, green and blue light as the camera sees
/// them, balanced as shot, with green saturating at 1.
class Demosaic {
public:
    /// `sensor` must outlive it.
    Demosaic(const io::Sensor& sensor, Size size);

    /// All of the way. It is also the way for a sensor without a mosaic.
    [[nodiscard]] Operations fast(bool mends_hot_pixels) const;

    /// The samples of a side that binned() makes one pixel of; 1 without a mosaic.
    [[nodiscard]] int bin_side() const { return std::min(sensor_.period(), 3); }
    /// All of the way, to a smaller picture.
    [[nodiscard]] AreaOp binned() const;

    // The network's way, in this order. The third has the network's input as its StepInput.
    [[nodiscard]] Operations for_network(bool mends_hot_pixels) const;
    [[nodiscard]] nn::PictureJob network() const;
    [[nodiscard]] PixelOp from_network() const;
    [[nodiscard]] AreaOp without_margin() const;

private:
    [[nodiscard]] AreaOp balanced(bool mends_hot_pixels) const;
    [[nodiscard]] Operations x_trans() const;
    /// What a part of the frame reads of the picture.
    [[nodiscard]] std::function<Rect(const Rect&)> reads_picture() const;

    const io::Sensor& sensor_;
    /// Where the picture lies in the frame of shaders/lib/mosaic.glsl, and that frame's size and tables.
    Rect picture_;
    Size frame_;
    TableData columns_;
    TableData rows_;
    /// For each place in the pattern.
    TableData colors_;
};

} // namespace lorikeet::filters
