#include "engine/filters/geometry/remap.hpp"
#include "engine/filters/separable/separable.hpp"

#include <numbers>

namespace lorikeet::filters {
namespace {

double lanczos3(double x) {
    const double angle = std::numbers::pi * x;
    return x == 0 ? 1 : 3 * std::sin(angle) * std::sin(angle / 3) / (angle * angle);
}

double catmull_rom(double x) {
    return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : ((-0.5 * x + 2.5) * x - 4) * x + 2;
}

double tent(double x) {
    return 1 - x;
}

Resampling between_lengths(int input, int output, Interpolation interpolation) {
    const double step = double(input) / output;
    Resampling resampling{.length = output, .first_centre = (step - 1) / 2, .step = step};
    constexpr std::array kernels{std::pair{&lanczos3, 3}, std::pair{&catmull_rom, 2}, std::pair{&tent, 1}};
    const auto kernel = kernels.at(static_cast<std::size_t>(interpolation));
    // Stretching the kernel when shrinking is what removes the detail that would alias.
    const double stretch = std::max(step, 1.0);
    resampling.reach = kernel.second * stretch;
    resampling.weight = [=](double offset) { return kernel.first(std::abs(offset) / stretch); };
    return resampling;
}

Mapping nearest_centre(int input, int output) {
    return [=](int i) { return int((2 * std::int64_t{i} + 1) * input / (2 * std::int64_t{output})); };
}

void append_axis(Operations& operations, Size& size, Axis axis, int length, Interpolation interpolation) {
    // Software Vulkan ends a loop after 65,535 turns, so an extreme reduction goes in two stages.
    constexpr int most_at_once = 1000;
    int& current = axis == Axis::horizontal ? size.width : size.height;
    while (current != length) {
        const bool staged = current / length > most_at_once;
        const int next = staged ? std::max(current / most_at_once, length * 32) : length;
        operations.emplace_back(resample_axis(size, axis, between_lengths(current, next, interpolation)));
        current = next;
    }
}

} // namespace

Operations resize(Size input, Size output, Interpolation interpolation) {
    if (interpolation == Interpolation::nearest && input != output) {
        return {remap(output, nearest_centre(input.width, output.width), nearest_centre(input.height, output.height))};
    }
    // The horizontal pass is the dearer one, so it runs where there are fewer rows.
    Operations operations;
    if (output.height < input.height) {
        append_axis(operations, input, Axis::vertical, output.height, interpolation);
    }
    append_axis(operations, input, Axis::horizontal, output.width, interpolation);
    append_axis(operations, input, Axis::vertical, output.height, interpolation);
    return operations;
}

} // namespace lorikeet::filters
