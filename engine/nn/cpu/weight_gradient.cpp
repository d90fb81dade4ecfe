#include "engine/core/threads/parallel.hpp"
#include "engine/nn/cpu/kernels.hpp"
#include "engine/nn/cpu/panels.hpp"
#include "engine/nn/cpu/unfold.hpp"

#include <algorithm>

namespace lorikeet::nn {
namespace {

void run(const Layer& layer, const Epilogue& epilogue) {
    const auto& head = std::get<WeightGradient>(layer.head);
    const Convolution& c = head.convolution;
    const Shape& result = head.gradient.shape;
    const auto slices = int(layer.target.shape[0]);
    const auto depth = int(c.depth());
    const auto outputs = int(result[1]);
    const bool pointwise = is_pointwise(c, result);
    // With few slices, threads share out the rows as well, if that unfolds nothing twice.
    const int bands = pointwise && slices < 16 ? divide_up(depth, 64) : 1;
    const float* const source = epilogue.floats(c.source);
    const float* const gradient = epilogue.floats(head.gradient) + head.gradient.offset;
    parallel_for(slices * bands, [&](int task) {
        constexpr std::int64_t pixels_at_once = 256;
        const int slice = task / bands;
        const int first_row = depth * (task % bands) / bands;
        const int rows = depth * (task % bands + 1) / bands - first_row;
        const Scratch sums(std::int64_t{rows} * outputs);
        std::fill_n(sums.data(), rows * outputs, 0.0F);
        const Scratch unfolded(pointwise ? 1 : pixels_at_once * depth);
        const std::int64_t end = head.pixels() * (slice + 1) / slices;
        for (std::int64_t first = head.pixels() * slice / slices; first < end; first += pixels_at_once) {
            const auto count = int(std::min(pixels_at_once, end - first));
            if (!pointwise) {
                unfold(c, source, result, first, count, unfolded.data());
            }
            const float* const left = pointwise ? source + c.source.offset + first * depth : unfolded.data();
            add_transposed_product({left + first_row, depth}, rows, {gradient + first * outputs, outputs}, outputs,
                                   count, {sums.data(), outputs});
        }
        epilogue.run_on_pixels(slice, 0, first_row, rows, 0, outputs, sums.data());
    });
}

} // namespace

CpuKernel weight_gradient_kernel(const Layer& layer) {
    return [&layer](const Epilogue& epilogue) { run(layer, epilogue); };
}

} // namespace lorikeet::nn
