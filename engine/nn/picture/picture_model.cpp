#include "engine/nn/picture/picture_model.hpp"

#include "engine/core/error.hpp"
#include "engine/nn/picture/footprint.hpp"
#include "engine/nn/program/memory_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace lorikeet::nn {
namespace {

constexpr std::string_view standard_layout = "NCHW";
/// The likeliest first.
constexpr std::array<std::string_view, 6> layouts{"NCHW", "NHWC", "CHW", "HWC", "NHW", "HW"};

/// Axes that `to` lacks must have a length of one.
View in_layout(const View& view, std::string_view from, std::string_view to) {
    View result{view.buffer, view.offset};
    for (const char axis : to) {
        const std::size_t d = from.find(axis);
        result.shape.push_back(d == std::string_view::npos ? 1 : view.shape[d]);
        result.strides.push_back(d == std::string_view::npos ? 0 : view.strides[d]);
    }
    return result;
}

Shape standard_shape(const Shape& shape, std::string_view layout) {
    return in_layout({.shape = shape, .strides = shape}, layout, standard_layout).shape;
}

/// Rounded, and held within what the type has room for.
Value as_integers(Builder& b, const Value& x, Encoding encoding) {
    const double span = std::ldexp(1.0, 8 * int(bytes_of(encoding)));
    const double lowest = encoding >= Encoding::u8 ? 0 : -span / 2;
    return b.map(Op::min, b.map(Op::max, b.map(Op::round, {x}), lowest), lowest + span - 1);
}

/// Numbers that are not given are 1.
Value lower_in_own_layout(const Model& model, const Signature& signature, Builder& builder, const Value& picture,
                          std::vector<float> numbers) {
    const Kind kind = model.graph().inputs.front().kind;
    const Value given =
        kind == Kind::integer ? as_integers(builder, picture, model.graph().inputs.front().encoding) : picture;
    std::vector inputs{Value{in_layout(given, standard_layout, signature.input_layout), kind}};
    if (model.graph().inputs.size() == 2) {
        const Shape shape = model.graph().inputs.back().shape.value_or(Shape());
        numbers.resize(element_count(shape), 1);
        inputs.push_back(builder.constant(Tensor::of_reals(shape, std::move(numbers))));
    }
    return {model.lower(builder, inputs, 1).front()};
}

std::string find_output_layout(const Shape& shape, const std::string& input_layout) {
    if (std::ranges::count(shape, 1) + 1 >= std::ssize(shape) && element_count(shape) > 0) {
        return {};
    }
    const auto fits = [&](std::string_view layout) {
        if (layout.size() != shape.size()) {
            return false;
        }
        const Shape standard = standard_shape(shape, layout);
        return standard[0] == 1 && standard[1] >= 1 && standard[1] <= 4 && standard[2] > 3 && standard[3] > 3;
    };
    const auto* const found = std::ranges::find_if(layouts, fits);
    if (found == layouts.end()) {
        // A score for each of many classes at each place. There are fewer classes than places along a side.
        if (shape.size() == 4 && shape[0] == 1 && shape[2] > std::min(shape[1], shape[3])) {
            return shape[1] < shape[3] ? "NCHW" : "NHWC";
        }
        throw Error(
            fmt::format("its output is {}, which is neither a picture, a mask nor a list of scores", to_text(shape)));
    }
    return fits(input_layout) ? input_layout : std::string(*found);
}

/// Fills in a signature whose input layout, channels and fixed size have been guessed.
class ShapeProbe {
public:
    ShapeProbe(const Model& model, Signature guess) : model_(model), signature_(std::move(guess)) {}

    /// Throws an Error if the guess does not hold.
    Signature run() && {
        Size size = signature_.fixed_size ? *signature_.fixed_size : find_working_size();
        Trial trial = attempt(size);
        signature_.output_layout = find_output_layout(trial.output.shape, signature_.input_layout);
        signature_.output_channels = int(signature_.classifies() ? trial.output.count() : picture_of(trial).shape[1]);
        if (!signature_.classifies()) {
            signature_.fixed_size ? examine_fixed(trial, size) : examine_free(trial, size);
        }
        trial.builder.output(trial.output);
        const Program program = std::move(trial.builder).finish();
        for (const Layer& layer : program.layers) {
            signature_.flops_per_pixel += layer.flops() / double(size.area());
        }
        signature_.bytes_per_pixel =
            double(plan_memory(program).size) / double(size.area()) + 16.0 * (1 + signature_.scale * signature_.scale);
        return signature_;
    }

private:
    struct Trial {
        Builder builder;
        Value input;
        Value output;
    };

    [[nodiscard]] Trial attempt(Size size) const {
        Trial trial;
        trial.input = trial.builder.input({1, signature_.input_channels, size.height, size.width});
        trial.output = lower_in_own_layout(model_, signature_, trial.builder, trial.input, {});
        return trial;
    }

    [[nodiscard]] std::optional<Trial> attempt_square(int side) const {
        try {
            return attempt({side, side});
        } catch (const Error&) {
            return std::nullopt;
        }
    }

    [[nodiscard]] View picture_of(const Trial& trial) const {
        return in_layout(trial.output, signature_.output_layout, standard_layout);
    }

    /// Zero if the network does not take that side.
    [[nodiscard]] int output_side(int side) const {
        const std::optional<Trial> trial = attempt_square(side);
        return trial && trial->output.rank() == signature_.output_layout.size() ? int(picture_of(*trial).shape[3]) : 0;
    }

    [[nodiscard]] std::optional<Footprint> footprint_of(const Trial& trial) const {
        return find_footprint(trial.builder.draft(), trial.input, picture_of(trial));
    }

    Size find_working_size() {
        constexpr int usual = 256;
        // Networks without padding may want any remainder.
        for (int side = usual; side < usual + 32; ++side) {
            if (attempt_square(side)) {
                signature_.sides = {side % 32 + 32, 32};
                return {side, side};
            }
        }
        // Some files leave a size open that their weights fix.
        for (const int side : {224, 227, 299, 320, 384, 512, 1024, 128, 112, 96, 64, 32, 28}) {
            if (attempt_square(side)) {
                return signature_.fixed_size.emplace(side, side);
            }
        }
        return {usual, usual};
    }

    void set_rule(int scale, Size input, const View& output) {
        const std::int64_t lost = std::int64_t{scale} * input.width - output.shape[3];
        if (scale >= 1 && scale <= 64 && lost >= 0 && lost % (2 * scale) == 0 &&
            std::int64_t{scale} * input.height - output.shape[2] == lost) {
            signature_.scale = scale;
            signature_.border = int(lost / (2 * scale));
        }
    }

    void set_margin(const Footprint& footprint) {
        signature_.margin = std::max(footprint.before, footprint.after - 2 * signature_.border);
        signature_.sides.period = std::lcm(signature_.sides.period, footprint.period);
    }

    void examine_fixed(const Trial& trial, Size size) {
        const View output = picture_of(trial);
        // A far smaller output has been scaled down, not trimmed.
        if (output.shape[3] * 2 > size.width) {
            set_rule(divide_up(int(output.shape[3]), size.width), size, output);
        }
        signature_.sides = {};
        if (const std::optional<Footprint> footprint = footprint_of(trial)) {
            set_margin(*footprint);
        }
    }

    /// A strided layer drops the pixels that do not fill its last step. They are no border, and another side has none.
    [[nodiscard]] int side_that_loses_least(int side, int step, int scale) const {
        int best = side;
        int least = scale * side - output_side(side);
        for (int other = side + 1; other < side + step && least > 0; ++other) {
            if (const int lost = scale * other - output_side(other); lost >= 0 && lost < least) {
                best = other;
                least = lost;
            }
        }
        return best;
    }

    /// It may move the trial to a better size.
    void examine_free(Trial& trial, Size& size) {
        int side = size.width;
        const auto output = int(picture_of(trial).shape[3]);
        for (const int step : {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128}) {
            const int growth = output_side(side + step) - output;
            if (growth > 0 && growth % step == 0 && output_side(side + 2 * step) == output + 2 * growth) {
                if (const int best = side_that_loses_least(side, step, growth / step); best != side) {
                    side = best;
                    size = {side, side};
                    trial = attempt(size);
                }
                set_rule(growth / step, {side, side}, picture_of(trial));
                signature_.sides.period = signature_.scale > 0 ? step : signature_.sides.period;
                break;
            }
        }
        if (signature_.scale == 0) {
            return;
        }
        // A network that resizes to a set size looks local at any one size, but differently so at another.
        if (const std::optional<Footprint> footprint = footprint_of(trial)) {
            const std::optional<Trial> other =
                attempt_square(side + std::lcm(signature_.sides.period, footprint->period));
            if (other && footprint_of(*other) == footprint) {
                set_margin(*footprint);
            }
        }
        int& smallest = signature_.sides.smallest;
        smallest = side - (side - 2 * signature_.border - 1) / signature_.sides.period * signature_.sides.period;
        while (smallest < side && output_side(smallest) != signature_.scale * (smallest - 2 * signature_.border)) {
            smallest += signature_.sides.period;
        }
    }

    const Model& model_;
    Signature signature_;
};

/// The ways in which a declared shape could be one picture.
std::vector<Signature> guess_inputs(const Shape& declared) {
    std::vector<Signature> guesses;
    for (const std::string_view layout : layouts) {
        if (layout.size() != declared.size()) {
            continue;
        }
        const Shape shape = standard_shape(declared, layout);
        const auto side = [&](std::size_t d, std::size_t other) { return shape[d] < 0 ? shape[other] : shape[d]; };
        const auto is_side = [](std::int64_t length) { return length < 0 || (length > 4 && length <= max_side); };
        for (const int channels : {3, 1, 4}) {
            if (shape[0] <= 1 && (shape[1] < 0 || shape[1] == channels) && is_side(shape[2]) && is_side(shape[3])) {
                guesses.push_back({.input_layout = std::string(layout), .input_channels = channels});
                if (side(2, 3) > 0) {
                    guesses.back().fixed_size = {int(side(3, 2)), int(side(2, 3))};
                }
            }
        }
    }
    return guesses;
}

Signature examine(const Model& model, Inputs expected) {
    const std::vector<Input>& inputs = model.graph().inputs;
    if (inputs.size() != (expected == Inputs::picture ? 1 : 2)) {
        throw Error(fmt::format("it has {} inputs, and a step gives it just the picture; 'infer' takes several",
                                inputs.size()));
    }
    const Shape declared = inputs.front().shape.value_or(Shape(4, -1));
    std::string first_problem;
    for (const Signature& guess : guess_inputs(declared)) {
        try {
            return ShapeProbe(model, guess).run();
        } catch (const Error& error) {
            first_problem = first_problem.empty() ? error.what() : first_problem;
        }
    }
    throw Error(first_problem.empty()
                    ? fmt::format("its input is {}, which is not one grey, RGB or RGBA picture", to_text(declared))
                    : first_problem);
}

} // namespace

PictureModel::PictureModel(std::shared_ptr<const Model> model, Inputs inputs)
    : model_(std::move(model)), signature_(examine(*model_, inputs)) {}

Value PictureModel::lower(Builder& builder, const Value& picture, const std::vector<float>& numbers) const {
    const Value output = lower_in_own_layout(*model_, signature_, builder, picture, numbers);
    if (signature_.classifies()) {
        return builder.reshape(output, {1, output.count(), 1, 1});
    }
    if (output.rank() != signature_.output_layout.size()) {
        throw Error(fmt::format("at this size, the network's output is {}", to_text(output.shape)));
    }
    return {in_layout(output, signature_.output_layout, standard_layout)};
}

Shape PictureModel::input_shape(Size size) const {
    const Shape shape{1, signature_.input_channels, size.height, size.width};
    return in_layout({.shape = shape, .strides = shape}, standard_layout, signature_.input_layout).shape;
}

} // namespace lorikeet::nn
