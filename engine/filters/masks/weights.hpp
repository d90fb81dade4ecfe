#pragma once

#include "engine/filters/filter.hpp"

/// The operations that make masks. A mask is an opaque grey picture of weights from 0 to 1.
namespace lorikeet::filters {

/// A picture of any size from a single pixel, for operations that go by the position alone.
AreaOp blank(Size size);

// On a blank.
Operations linear_weights(const Context& part);
Operations radial_weights(const Context& part);

/// Numbers that are stretched over the original.
struct WeightGrid {
    TableData values;
    Size size;
    /// The values that become the weights 0 and 1.
    double none = 0;
    double full = 1;

    /// From what a segmentation network made. `wanted` is a class, or `automatic`.
    static WeightGrid of(const nn::PictureJob& job, const nn::Tensor& output, int wanted);
};
PixelOp grid_weights(const WeightGrid& grid, const Placement& placement);

// On the picture.
Operations luminance_weights(const Context& part);
Operations color_weights(const Context& part);
Operations solid_color(const Context& step);

/// On what paint_strokes() made.
PixelOp painted_weights();

/// On a mask's file: makes weights of it, no finer than they are needed.
Operations file_weights(Size file, bool of_alpha, const Placement& placement);
/// On that: stretches it over the original.
AreaOp placed_weights(Size weights, Size size, const Placement& placement);

// On a mask.
PixelOp scaled_weights(double gain, double offset);
enum class Combine : std::uint8_t { add, subtract, intersect };
/// StepInput is the mask so far.
PixelOp combined_weights(Combine how);

} // namespace lorikeet::filters
