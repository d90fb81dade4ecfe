#pragma once

#include "engine/nn/program/program.hpp"

/// A convolution's source as the left matrix of a product.
namespace lorikeet::nn {

struct Pixel {
    std::int64_t image = 0;
    std::int64_t y = 0;
    std::int64_t x = 0;
};

/// The target's pixels are numbered in reading order, image after image.
inline Pixel pixel_at(const Shape& target, std::int64_t number) {
    return {number / target[3] / target[2], number / target[3] % target[2], number % target[3]};
}

/// Calls `action` for each place in the kernel with the source's pixel there, or null where that is padding.
template <class Action>
void for_each_tap(const Convolution& c, const float* source, const Pixel& pixel, Action action) {
    const View& view = c.source;
    const float* const image = source + view.offset + pixel.image * view.strides[0];
    for (std::int64_t i = 0; i < c.rows.length; ++i) {
        const std::int64_t y = pixel.y * c.rows.stride - c.rows.pad + i * c.rows.dilation;
        for (std::int64_t j = 0; j < c.columns.length; ++j) {
            const std::int64_t x = pixel.x * c.columns.stride - c.columns.pad + j * c.columns.dilation;
            const bool inside = y >= 0 && y < view.shape[2] && x >= 0 && x < view.shape[3];
            action(inside ? image + y * view.strides[2] + x * view.strides[3] : nullptr);
        }
    }
}

/// The rows for `count` pixels from the one numbered `first`. A row has all that one pixel's kernel covers.
void unfold(const Convolution& c, const float* source, const Shape& target, std::int64_t first, int count, float* to);

/// Whether the source is the left matrix as it stands.
bool is_pointwise(const Convolution& c, const Shape& target);

} // namespace lorikeet::nn
