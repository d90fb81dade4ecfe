#pragma once

#include "engine/filters/step.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace lorikeet::render {

/// One trip through the pixels: at most one neighbourhood operation, and the per-pixel ones that follow it.
/// Pass i reads surface i and writes surface i + 1. Surface 0 is the source.
struct Pass {
    /// The filters that it works for.
    std::string name;
    /// Whether it goes on with a step that the pass before began.
    bool continues = false;
    std::optional<filters::AreaOp> area;
    std::vector<filters::PixelOp> pixel_ops;
    /// The surface that filters::StepInput stands for, if an operation asks for it.
    std::optional<std::size_t> base;
    Size input_size;
    bool input_opaque = true;
    bool opaque = true;
    /// Around `area`. Between two passes of one step, colours stay multiplied by alpha.
    bool premultiply = false;
    bool unpremultiply = false;

    [[nodiscard]] Size size() const { return area ? area->size : input_size; }
    [[nodiscard]] Rect reads(const Rect& rect) const { return area ? area->reads(rect) : rect; }
    /// Rough operations for each pixel made.
    [[nodiscard]] double cost() const;
};

/// A recipe at one scale, ready for either back end. It has at least one pass.
struct Plan {
    std::vector<Pass> passes;
    io::Profile profile;

    [[nodiscard]] Size size() const { return passes.back().size(); }
    [[nodiscard]] bool opaque() const { return passes.back().opaque; }
    /// Whether some operation exists only as a shader.
    [[nodiscard]] bool needs_vulkan() const;

    /// The part of each surface that is needed for `output`, found by going backwards through the passes.
    [[nodiscard]] std::vector<Rect> regions(const Rect& output) const;
    /// Pixels are stored only at the two ends; between passes they are floats.
    [[nodiscard]] Depth surface_depth(std::size_t surface, Depth source, Depth output) const;
    /// The last pass that reads a surface.
    [[nodiscard]] std::size_t last_reader(std::size_t surface) const;
    /// Rough operations to render `output`, margins included.
    [[nodiscard]] double work(const Rect& output) const;
};

struct PlanOptions {
    double scale = 1;
    /// The size of the pixels that will be given: the source's own, or at `scale` what `given_steps` make of it.
    Size given_size;
    /// Without this every step gets its own passes, even a neutral one.
    bool optimise = true;
    std::ptrdiff_t given_steps = 0;
    /// As the source is, unless given.
    std::optional<bool> given_opaque;
};

/// Renders the whole of a plan from the full-size source, in float.
using Sampler = std::function<Image(const Plan&)>;

/// None of the steps that are on may be a network.
Plan make_plan(const io::Picture& source, std::span<const filters::Step> recipe, const PlanOptions& options,
               const Sampler& sampler);

/// At full scale. Throws an Error if a step would exceed the pixel limit.
Size output_size(const filters::Recipe& recipe, Size input);

} // namespace lorikeet::render
