#pragma once

#include "engine/core/image/image.hpp"
#include "engine/filters/cpu/planes.hpp"

#include <array>
#include <functional>
#include <memory>
#include <string>
#include <variant>
#include <vector>

/// What a filter turns into once its settings and its input are known. engine/render plans and runs these.
namespace lorikeet::filters {

using TableData = std::shared_ptr<const std::vector<float>>;

inline TableData make_table(std::vector<float> numbers) {
    return std::make_shared<const std::vector<float>>(std::move(numbers));
}

/// As an argument: the pixel's coordinates in the whole image.
struct Position {};
/// As an argument: the pixel that the step was given, after the step's neighbourhood work.
struct StepInput {};
/// As an argument: the value of a mask at this pixel.
struct MaskValue {};

/// What a shader is given. Only the kinds go into its source, so a new value never compiles anything.
using Argument =
    std::variant<float, int, std::array<float, 2>, std::array<float, 3>, TableData, Position, StepInput, MaskValue>;

/// Neighbouring pixels of one row, a channel an array, with straight alpha.
struct PixelRun {
    std::array<float*, 4> color{};
    std::array<const float*, 4> step_input{};
    const float* mask = nullptr;
    int x = 0;
    int y = 0;
    int count = 0;
};

// Faster ways that only the CPU back end knows of; see cpu/shortcuts.hpp.
struct PixelShortcuts;
struct AreaShortcuts;

/// Work on each pixel alone. A run of these is fused into the pass before it.
struct PixelOp {
    /// Defined in shaders/filters/<function>.glsl, so it may start with a folder.
    std::string function;
    /// Whether the function takes and returns a vec4, not a vec3.
    bool sees_alpha = false;
    /// Without this, it must leave an opaque pixel opaque.
    bool adds_transparency = false;
    /// Whether all that it makes is opaque, as a mask is.
    bool makes_opaque = false;
    std::vector<Argument> arguments;
    std::function<void(const PixelRun&)> cpu;
    std::shared_ptr<const PixelShortcuts> shortcuts;
};

struct AreaShader {
    /// Defines main(). It comes last, after shaders/lib/pass.glsl and the fused steps.
    std::string source;
    /// They fill the shader's values from index 0, and source may name them as ARGUMENTS.
    std::vector<Argument> arguments;
    /// Numbers that all threads read in step, four at a time from values[WEIGHTS].
    std::vector<float> weights;
    Size group{32, 8};
    /// The pixels that one thread makes.
    Size thread_pixels{1, 1};
    /// If not empty, why a software device would take minutes to compile it.
    std::string software_refusal;
};

/// Work in which a pixel depends on others. Pixels beyond the edge of the input repeat that edge.
struct AreaOp {
    /// Of the whole output.
    Size size;
    /// The input that a part of the output depends on. It may reach beyond the edges.
    std::function<Rect(const Rect&)> reads;
    /// Whether it is given, and makes, colours multiplied by alpha. Anything that mixes pixels must.
    bool weighs_alpha = true;
    bool adds_transparency = false;
    /// Whether it only moves pixels, so that its result is exact at the depth of its input.
    bool only_moves = false;
    /// Whether the CPU code reads an alpha plane even from an opaque image.
    bool needs_alpha_plane = false;
    /// Rough operations for each pixel made. Zero means unknown: the GPU then feels its way with small tiles.
    double cost = 10;

    /// Fills `out` from `in`, which covers reads(out.rect()). Empty if only a shader exists.
    std::function<void(const Planes& in, const Planes& out)> cpu;
    std::shared_ptr<const AreaShortcuts> shortcuts;
    AreaShader gpu;
};

using Operation = std::variant<PixelOp, AreaOp>;
using Operations = std::vector<Operation>;

inline std::function<Rect(const Rect&)> margin(int x, int y) {
    return [x, y](const Rect& rect) { return rect.grown(x, y); };
}

} // namespace lorikeet::filters
