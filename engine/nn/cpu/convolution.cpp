#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/cpu/panels.hpp"
#include "engine/nn/cpu/unfold.hpp"
#include "engine/nn/program/weights.hpp"

#include <algorithm>
#include <numeric>

namespace lorikeet::nn {
namespace {

void run_epilogue(const Epilogue& epilogue, const Shape& target, std::int64_t first_pixel, int count, int first,
                  int end, const float* head) {
    for (int done = 0; done < count;) {
        const Pixel pixel = pixel_at(target, first_pixel + done);
        const auto run = int(std::min<std::int64_t>(count - done, target[3] - pixel.x));
        epilogue.run_on_pixels(pixel.image, pixel.y, pixel.x, run, first, end,
                               head + std::ptrdiff_t{done} * (end - first));
        done += run;
    }
}

/// For `images` of them, from `first_image` on.
void run_as_products(const Layer& layer, const Panels& weights, const Epilogue& epilogue, std::int64_t first_image,
                     std::int64_t images) {
    const auto& c = std::get<Convolution>(layer.head);
    const Shape& target = layer.target.shape;
    const std::int64_t pixels = images * target[2] * target[3];
    const std::int64_t depth = c.depth();
    const auto outputs = int(target[1]);
    // Each band of pixels reads all the weights. Where pixels are few, threads share out the output channels instead.
    const auto bands = int(divide_up<std::int64_t>(pixels, Panels::best_rows));
    const int width = round_up(divide_up(outputs, bands >= 2 * thread_count()
                                                      ? 1
                                                      : divide_up(thread_count(), std::gcd(bands, thread_count()))),
                               Panels::width);
    const int slices = divide_up(outputs, width);
    const float* const source = epilogue.floats(c.source);
    const bool pointwise = is_pointwise(c, target);
    parallel_for(bands * slices, [&](int task) {
        const auto start_of = [&](int band) { return first_image * target[2] * target[3] + pixels * band / bands; };
        const std::int64_t begin = start_of(task / slices);
        const auto count = int(start_of(task / slices + 1) - begin);
        const int first = task % slices * width;
        const int end = std::min(first + width, outputs);
        const Scratch unfolded(pointwise ? 1 : count * depth);
        if (!pointwise) {
            unfold(c, source, target, begin, count, unfolded.data());
        }
        const Scratch product(std::int64_t{count} * (end - first));
        weights.multiply({pointwise ? source + c.source.offset + begin * depth : unfolded.data(), depth}, count, first,
                         end, {product.data(), end - first});
        run_epilogue(epilogue, target, begin, count, first, end, product.data());
    });
}

void run_with_live_weights(const Layer& layer, const Epilogue& epilogue) {
    const auto& c = std::get<Convolution>(layer.head);
    const std::int64_t images = layer.target.shape[0];
    const std::int64_t sets = c.weights_step != 0 ? images : 1;
    parallel_for(int(sets), [&](int set) {
        const Panels weights(epilogue.floats(c.weights) + c.weights.offset + set * c.weights_step, int(c.depth()),
                             int(c.weights.shape[0]));
        run_as_products(layer, weights, epilogue, set, images / sets);
    });
}

void run_depthwise(const Layer& layer, const std::vector<float>& weights, const Epilogue& epilogue) {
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
        vectorised([&c, &target, begin, count, channels, source = epilogue.floats(c.source), all = weights.data(),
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
        run_epilogue(epilogue, target, begin, count, 0, channels, sums.data());
    });
}

} // namespace

CpuKernel convolution_kernel(const Program& program, const Layer& layer, std::size_t& memory) {
    const auto& c = std::get<Convolution>(layer.head);
    if (c.live) {
        return [&layer](const Epilogue& epilogue) { run_with_live_weights(layer, epilogue); };
    }
    const auto matrix = [&](const std::vector<float>& numbers) {
        return weight_matrix(c.weights, numbers, c.depth(), c.weights.shape[0]);
    };
    memory += c.weights.count() * sizeof(float);
    if (c.depthwise) {
        return [&layer, weights = repacked<std::vector<float>>(program, c, "matrix", matrix)](
                   const Epilogue& epilogue) { run_depthwise(layer, *weights, epilogue); };
    }
    const auto panels = [&](const std::vector<float>& numbers) {
        return Panels(matrix(numbers).data(), int(c.depth()), int(c.weights.shape[0]));
    };
    return [&layer, weights = repacked<Panels>(program, c, "panels", panels)](const Epilogue& epilogue) {
        run_as_products(layer, *weights, epilogue, 0, layer.target.shape[0]);
    };
}

} // namespace lorikeet::nn
