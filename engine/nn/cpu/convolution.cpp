#include "engine/core/parallel.hpp"
#include "engine/core/simd.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/cpu/panels.hpp"
#include "engine/nn/program/weights.hpp"

#include <algorithm>
#include <numeric>

namespace lorikeet::nn {
namespace {

struct Pixel {
    std::int64_t image = 0;
    std::int64_t y = 0;
    std::int64_t x = 0;
};

/// The target's pixels are numbered in reading order, image after image.
Pixel pixel_at(const Shape& target, std::int64_t number) {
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

/// One row of the left matrix: all that one pixel's kernel covers.
void unfold(const Convolution& c, const float* source, const Pixel& pixel, float* to) {
    const View& view = c.source;
    const std::int64_t channels = view.shape[1];
    const std::int64_t y = pixel.y * c.rows.stride - c.rows.pad;
    const std::int64_t x = pixel.x * c.columns.stride - c.columns.pad;
    const bool rows_are_runs =
        (channels == 1 || view.strides[1] == 1) && view.strides[3] * c.columns.dilation == channels;
    if (rows_are_runs && y >= 0 && x >= 0 && y + c.rows.span() <= view.shape[2] &&
        x + c.columns.span() <= view.shape[3]) {
        const float* const first =
            source + view.offset + pixel.image * view.strides[0] + y * view.strides[2] + x * view.strides[3];
        for (std::int64_t i = 0; i < c.rows.length; ++i) {
            to = std::copy_n(first + i * c.rows.dilation * view.strides[2], c.columns.length * channels, to);
        }
        return;
    }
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

/// Whether the source is the left matrix as it stands.
bool is_pointwise(const Convolution& c, const Shape& target) {
    return c.depth() == c.source.shape[1] && c.rows.pad == 0 && c.columns.pad == 0 && c.rows.stride == 1 &&
           c.columns.stride == 1 && target[2] == c.source.shape[2] && target[3] == c.source.shape[3] &&
           c.source.strides == dense_strides(c.source.shape, channels_last(4));
}

void run_tail(const Tail& tail, const Shape& target, std::int64_t first_pixel, int count, int first, int end,
              const float* head) {
    for (int done = 0; done < count;) {
        const Pixel pixel = pixel_at(target, first_pixel + done);
        const auto run = int(std::min<std::int64_t>(count - done, target[3] - pixel.x));
        tail.run_on_pixels(pixel.image, pixel.y, pixel.x, run, first, end, head + std::ptrdiff_t{done} * (end - first));
        done += run;
    }
}

void run_as_products(const Layer& layer, const Panels& weights, const Tail& tail) {
    const auto& c = std::get<Convolution>(layer.head);
    const Shape& target = layer.target.shape;
    const std::int64_t pixels = target[0] * target[2] * target[3];
    const std::int64_t depth = c.depth();
    const auto outputs = int(target[1]);
    // Each band of pixels reads all the weights. Where pixels are few, threads share out the output channels instead.
    const auto bands = int(divide_up<std::int64_t>(pixels, Panels::best_rows));
    const int width = round_up(divide_up(outputs, bands >= 2 * thread_count()
                                                      ? 1
                                                      : divide_up(thread_count(), std::gcd(bands, thread_count()))),
                               Panels::width);
    const int slices = divide_up(outputs, width);
    const float* const source = tail.floats(c.source);
    const bool pointwise = is_pointwise(c, target);
    parallel_for(bands * slices, [&](int task) {
        const std::int64_t begin = pixels * (task / slices) / bands;
        const auto count = int(pixels * (task / slices + 1) / bands - begin);
        const int first = task % slices * width;
        const int end = std::min(first + width, outputs);
        const Scratch unfolded(pointwise ? 1 : count * depth);
        for (int i = 0; i < count && !pointwise; ++i) {
            unfold(c, source, pixel_at(target, begin + i), unfolded.data() + i * depth);
        }
        const Scratch product(std::int64_t{count} * (end - first));
        weights.multiply({pointwise ? source + c.source.offset + begin * depth : unfolded.data(), depth}, count, first,
                         end, {product.data(), end - first});
        run_tail(tail, target, begin, count, first, end, product.data());
    });
}

void run_depthwise(const Layer& layer, const std::vector<float>& weights, const Tail& tail) {
    const auto& c = std::get<Convolution>(layer.head);
    const Shape& target = layer.target.shape;
    const std::int64_t pixels = target[0] * target[2] * target[3];
    const auto channels = int(target[1]);
    const int most_pixels = divide_up(16'384, channels);
    parallel_for(int(divide_up<std::int64_t>(pixels, most_pixels)), [&](int task) {
        const std::int64_t begin = std::int64_t{task} * most_pixels;
        const auto count = int(std::min<std::int64_t>(most_pixels, pixels - begin));
        const Scratch sums(std::int64_t{count} * channels);
        std::fill_n(sums.data(), count * channels, 0.0F);
        vectorised([&c, &target, begin, count, channels, source = tail.floats(c.source), all = weights.data(),
                    to = sums.data()] {
            for (int i = 0; i < count; ++i) {
                float* const sum = to + i * channels;
                const float* weight = all;
                for_each_tap(c, source, pixel_at(target, begin + i), [&](const float* from) {
                    const int used = from != nullptr ? channels : 0;
                    LORIKEET_INDEPENDENT
                    for (int channel = 0; channel < used; ++channel) {
                        sum[channel] += from[channel] * weight[channel];
                    }
                    weight += channels;
                });
            }
        });
        run_tail(tail, target, begin, count, 0, channels, sums.data());
    });
}

} // namespace

CpuKernel convolution_kernel(const Program& program, const Layer& layer, std::size_t& memory) {
    const auto& c = std::get<Convolution>(layer.head);
    const auto matrix = [&](const std::vector<float>& numbers) {
        return weight_matrix(c.weights, numbers, c.depth(), c.weights.shape[0]);
    };
    memory += c.weights.count() * sizeof(float);
    if (c.depthwise) {
        return [&layer, weights = repacked<std::vector<float>>(program, c, "matrix", matrix)](const Tail& tail) {
            run_depthwise(layer, *weights, tail);
        };
    }
    const auto panels = [&](const std::vector<float>& numbers) {
        return Panels(matrix(numbers).data(), int(c.depth()), int(c.weights.shape[0]));
    };
    return [&layer, weights = repacked<Panels>(program, c, "panels", panels)](const Tail& tail) {
        run_as_products(layer, *weights, tail);
    };
}

} // namespace lorikeet::nn
