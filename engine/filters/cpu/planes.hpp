#pragma once

#include "engine/core/image/image.hpp"

#include <memory>

namespace lorikeet::filters {

/// Pixels as the CPU works on them: a rectangle of an image, with a row of floats for each channel, so that one
/// vector instruction serves many pixels. Copies share the pixels.
class Planes {
public:
    Planes() = default;
    /// Uninitialised. With three channels the image is opaque, and alpha is not stored.
    Planes(const Rect& rect, int channels);

    [[nodiscard]] const Rect& rect() const { return rect_; }
    [[nodiscard]] int channels() const { return channels_; }
    /// Floats from a row to the next of the same channel.
    [[nodiscard]] int stride() const { return channels_ * channel_stride_; }

    /// In the coordinates of the whole image.
    [[nodiscard]] float* at(int channel, int x, int y) const {
        return first_ + std::ptrdiff_t{y - rect_.y} * stride() + std::ptrdiff_t{channel} * channel_stride_ +
               (x - rect_.x);
    }
    [[nodiscard]] float* row(int channel, int y) const { return at(channel, rect_.x, y); }

    [[nodiscard]] Planes part(const Rect& rect) const {
        Planes result = *this;
        result.first_ = at(0, rect.x, rect.y);
        result.rect_ = rect;
        return result;
    }

private:
    std::shared_ptr<Block> block_;
    float* first_ = nullptr;
    Rect rect_;
    int channels_ = 0;
    int channel_stride_ = 0;
};

/// From the same pool of recently used memory as planes.
Image scratch_image(Size size, Depth depth, int channels = 4);

} // namespace lorikeet::filters
