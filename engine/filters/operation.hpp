#pragma once

#include "engine/core/image.hpp"
#include "engine/filters/planes.hpp"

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

/// What a shader is given. Only the kinds go into its source, so a new value never compiles anything.
using Argument = std::variant<float, int, std::array<float, 2>, std::array<float, 3>, TableData, Position, StepInput>;

/// Neighbouring pixels of one row, a channel an array, with straight alpha.
struct PixelRun {
    std::array<float*, 4> color{};
    std::array<const float*, 4> step_input{};
    int x = 0;
    int y = 0;
    int count = 0;
};

/// Work on each pixel alone. A run of these is fused into the pass before it.
struct PixelOp {
    /// Defined in shaders/filters/<function>.glsl.
    std::string function;
    /// Whether the function takes and returns a vec4, not a vec3. It must leave an opaque pixel opaque.
    bool sees_alpha = false;
    std::vector<Argument> arguments;
    std::function<void(const PixelRun&)> cpu;
    /// The step's `mix`, if this is all that the step does.
    float amount = 1;
};

struct AreaShader {
    /// Defines main(), after shaders/lib/pass.glsl.
    std::string source;
    /// They fill the shader's values from index 0, and source may name them as ARGUMENTS.
    std::vector<Argument> arguments;
    /// Numbers that all threads read in step, four at a time from values[WEIGHTS].
    std::vector<float> weights;
    Size group{32, 8};
    /// The pixels that one thread makes.
    Size thread_pixels{1, 1};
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
    /// Whether the CPU code reads an alpha plane even from an opaque image.
    bool needs_alpha_plane = false;
    /// Rough operations for each pixel made. Zero means unknown: the GPU then feels its way with small tiles.
    double cost = 10;

    /// Fills `out` from `in`, which covers reads(out.rect()). Empty if only a shader exists.
    std::function<void(const Planes& in, const Planes& out)> cpu;
    /// An optional shortcut for pixels that are still as stored: fills `out`, the part `rect` of the output, from the
    /// whole input at the same depth. It is not offered transparency that needs weighing, and may decline.
    std::function<bool(const Image& in, const Rect& rect, const Image& out)> cpu_stored;
    AreaShader gpu;
};

using Operation = std::variant<PixelOp, AreaOp>;
using Operations = std::vector<Operation>;

inline std::function<Rect(const Rect&)> margin(int x, int y) {
    return [x, y](const Rect& rect) { return rect.grown(x, y); };
}

} // namespace lorikeet::filters
