#include "engine/nn/cpu/unfold.hpp"

#include <algorithm>
#include <cstring>

namespace lorikeet::nn {
namespace {

/// A kernel's row is often a few floats, which a call to memcpy takes longer to look at than to move.
void copy_run(const float* from, std::int64_t count, float* to) {
    constexpr std::int64_t piece = 4;
    if (count < piece || count > 16 * piece) {
        std::copy_n(from, count, to);
        return;
    }
    for (std::int64_t done = 0; done < count; done += piece) {
        const std::int64_t at = std::min(done, count - piece);
        std::memcpy(to + at, from + at, piece * sizeof(float));
    }
}

/// Where each row of the kernel covers floats that lie together.
void unfold_runs(const Convolution& c, const float* source, const Pixel& pixel, float* to) {
    const View& view = c.source;
    const std::int64_t channels = view.shape[1];
    const std::int64_t top = pixel.y * c.rows.stride - c.rows.pad;
    const std::int64_t left = pixel.x * c.columns.stride - c.columns.pad;
    const std::int64_t first = std::max<std::int64_t>(left, 0);
    const std::int64_t inside = std::min(left + c.columns.length, view.shape[3]) - first;
    if (inside < c.columns.length || top < 0 || top + c.rows.span() > view.shape[2]) {
        std::fill_n(to, c.depth(), 0.0F);
    }
    const std::int64_t start = view.offset + pixel.image * view.strides[0] + first * view.strides[3];
    for (std::int64_t i = 0; i < c.rows.length && inside > 0; ++i) {
        if (const std::int64_t y = top + i * c.rows.dilation; y >= 0 && y < view.shape[2]) {
            copy_run(source + start + y * view.strides[2], inside * channels,
                     to + (i * c.columns.length + first - left) * channels);
        }
    }
}

void unfold_taps(const Convolution& c, const float* source, const Pixel& pixel, float* to) {
    const View& view = c.source;
    const std::int64_t channels = view.shape[1];
    for_each_tap(c, source, pixel, [&](const float* from) {
        if (from == nullptr) {
            to = std::fill_n(to, channels, 0.0F);
        } else if (view.strides[1] == 1 && channels >= 8) {
            to = std::copy_n(from, channels, to);
        } else {
            for (std::int64_t channel = 0; channel < channels; ++channel) {
                *to++ = from[channel * view.strides[1]];
            }
        }
    });
}

} // namespace

void unfold(const Convolution& c, const float* source, const Shape& target, std::int64_t first, int count, float* to) {
    const View& view = c.source;
    const bool rows_are_runs =
        (view.shape[1] == 1 || view.strides[1] == 1) && c.columns.dilation == 1 && view.strides[3] == view.shape[1];
    Pixel pixel = pixel_at(target, first);
    for (int i = 0; i < count; ++i) {
        float* const row = to + i * c.depth();
        rows_are_runs ? unfold_runs(c, source, pixel, row) : unfold_taps(c, source, pixel, row);
        pixel = pixel.x + 1 < target[3] ? Pixel{pixel.image, pixel.y, pixel.x + 1} : pixel_at(target, first + i + 1);
    }
}

bool is_pointwise(const Convolution& c, const Shape& target) {
    return c.depth() == c.source.shape[1] && c.rows.pad == 0 && c.columns.pad == 0 && c.rows.stride == 1 &&
           c.columns.stride == 1 && target[2] == c.source.shape[2] && target[3] == c.source.shape[3] &&
           c.source.strides == dense_strides(c.source.shape, channels_last(4));
}

} // namespace lorikeet::nn
