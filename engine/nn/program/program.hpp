#pragma once

#include "engine/core/image/image.hpp"
#include "engine/nn/program/expression.hpp"
#include "engine/nn/program/view.hpp"

#include <array>
#include <optional>
#include <string>
#include <variant>

/// A network at one size, in the few kinds of layer that every operator comes down to. Both back ends run this.
namespace lorikeet::nn {

/// The last three are RGBA pixels as an Image holds them. Writing only red, green and blue makes a pixel opaque.
enum class Storage : std::uint8_t { f32, f16, pixels8, pixels16, pixels32 };

constexpr bool holds_pixels(Storage storage) {
    return storage >= Storage::pixels8;
}

constexpr Storage storage_of(Depth depth) {
    return Storage(std::size_t(Storage::pixels8) + std::size_t(depth));
}

/// In floats. Any GPU can bind a buffer from there on.
constexpr std::int64_t parameter_alignment = 64;

struct Buffer {
    std::int64_t count = 0;
    Storage storage = Storage::f32;
    std::shared_ptr<const Numbers> constant;
    /// Where it starts among the parameters, if it is part of them. Such parts may overlap.
    std::optional<std::int64_t> parameter_offset;

    /// With room for a kernel to read a whole vector at the end.
    [[nodiscard]] std::size_t bytes() const {
        constexpr std::array<std::size_t, 5> element_bytes{4, 2, 1, 2, 4};
        return std::size_t(count + 8) * element_bytes.at(std::size_t(storage));
    }
};

struct Value : View {
    Kind kind = Kind::real;

    /// Another view of the same kind of numbers.
    [[nodiscard]] Value as(View view) const { return {std::move(view), kind}; }
};

/// How a kernel moves along one axis.
struct Window {
    std::int64_t length = 1;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    /// Zeros before the first element.
    std::int64_t pad = 0;

    [[nodiscard]] std::int64_t span() const { return (length - 1) * dilation + 1; }
};

/// Of a convolution's weights: a row for each product, and a column for each output.
inline Order matrix_order() {
    return {2, 3, 1, 0};
}

/// The source and the target are N x C x H x W, and the weights outputs x inputs x H x W.
struct Convolution {
    View source;
    View weights;
    Window rows;
    Window columns;
    /// Each output channel comes from the same input channel alone.
    bool depthwise = false;
    /// Constant weights are repacked once. Live ones are only known while the program runs, and are in matrix_order().
    bool live = false;
    /// From one image's weights to the next's, in a batch of matrix products.
    std::int64_t weights_step = 0;

    /// The products that make one element.
    [[nodiscard]] std::int64_t depth() const { return weights.shape[1] * rows.length * columns.length; }
};

/// The gradient of a convolution's weights, from that of its result, which is dense and channels-last. The target is
/// slices x outputs x 1 x depth, where each slice is the sum over a part of the pixels.
struct WeightGradient {
    Convolution convolution;
    View gradient;

    [[nodiscard]] std::int64_t pixels() const { return gradient.count() / gradient.shape[1]; }
};

enum class Combine : std::uint8_t { sum, product, min, max };

/// Combines `count` elements for each one of the target. The source shows the first of each.
struct Reduction {
    struct Walk {
        View first;
        std::int64_t step = 0;
    };

    Combine combine = Combine::sum;
    std::int64_t count = 0;
    Walk source;
    /// Multiplies each element first, which makes this a matrix product.
    std::optional<Walk> factor;

    /// Whether it is long, and its elements lie together, as in a layer normalisation.
    [[nodiscard]] bool is_along_rows() const {
        return count >= 16 && source.step == 1 && (!factor || factor->step == 1);
    }
};

/// For each position along an axis of the result, the positions of the source that it is made of.
struct Taps {
    struct Tap {
        std::int32_t position = 0;
        /// A tap of no weight is not read.
        float weight = 0;
    };

    std::size_t axis = 0;
    std::int64_t length = 0;
    std::int64_t each = 1;
    std::vector<Tap> taps;
    /// Positions of the source from one result to the next; zero if moving the source would not just move the result.
    double step = 0;

    /// All of no weight. Throws an Error if there would be too many.
    static Taps blank(std::size_t axis, std::int64_t length, std::int64_t each, double step);
};

/// Resizing, pooling, padding and gathering, along one axis or two: a weighted sum, or the largest.
struct Resampling {
    Combine combine = Combine::sum;
    View source;
    std::vector<Taps> axes;
};

/// softmax(scale * queries x transposed keys + biases) x values, a block of keys at a time, so that the square matrix
/// of scores is never stored. Each view is a batch of matrices, with the target's dimensions before the last two.
struct Attention {
    static constexpr std::size_t max_biases = 2;
    /// Of a query, a key or a value.
    static constexpr std::int64_t max_width = 128;

    /// A row for each, whose numbers lie together.
    View queries;
    View keys;
    View values;
    /// A row for each query, and a column for each key. They count among the layer's operands.
    std::vector<View> biases;
    float scale = 1;

    [[nodiscard]] std::int64_t query_count() const { return queries.shape[queries.rank() - 2]; }
    [[nodiscard]] std::int64_t key_count() const { return keys.shape[keys.rank() - 2]; }
    [[nodiscard]] std::int64_t batch() const { return queries.count() / queries.shape.back() / query_count(); }
};

using Head = std::variant<std::monostate, Convolution, WeightGradient, Reduction, Resampling, Attention>;

/// One trip through a target: the head, if there is one, makes each element, and the epilogue works on that and on the
/// operands' elements at the same index. Biases, activations and residual additions are all epilogues.
struct Layer {
    static constexpr std::size_t max_operands = 6;
    static constexpr std::size_t max_instructions = 32;

    Head head;
    Expression epilogue{Instruction{Op::head}};
    /// Each has the shape of the target.
    std::vector<View> operands;
    View target;
    /// The nodes that it works for.
    std::vector<std::string> names;

    [[nodiscard]] bool has_head() const { return !std::holds_alternative<std::monostate>(head); }
    [[nodiscard]] std::size_t room_for_operands() const;
    /// Every view that it reads, but for a convolution's constant weights.
    [[nodiscard]] std::vector<const View*> reads() const;
    [[nodiscard]] std::string label() const;
    /// Roughly.
    [[nodiscard]] double flops() const;
};

struct Program {
    std::vector<Buffer> buffers;
    std::vector<Layer> layers;
    /// Each has a buffer of its own, and is dense or a picture.
    std::vector<Value> inputs;
    std::vector<Value> outputs;

    /// The floats that stay on the device from run to run, such as weights in training.
    [[nodiscard]] std::int64_t parameter_count() const;
    [[nodiscard]] std::size_t parameter_bytes() const {
        return parameter_count() > 0 ? Buffer{parameter_count()}.bytes() : 0;
    }
    [[nodiscard]] double flops() const;
};

} // namespace lorikeet::nn
