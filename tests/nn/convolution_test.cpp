// Every convolution kernel against the definition, on awkward sizes.

#include "tests/support/files.hpp"
#include "tests/support/models.hpp"

namespace lorikeet::test {
namespace {

using nn::Shape;
using nn::Tensor;

struct Case {
    Shape input;
    std::int64_t outputs = 1;
    Integers kernel{3, 3};
    Integers strides{1, 1};
    Integers dilations{1, 1};
    Integers pads{1, 1, 1, 1};
    std::int64_t groups = 1;
    bool transposed = false;

    [[nodiscard]] Shape weights() const {
        return {transposed ? input[1] : outputs, (transposed ? outputs : input[1]) / groups, kernel[0], kernel[1]};
    }
    [[nodiscard]] std::int64_t side(std::size_t axis) const {
        const std::int64_t span = (kernel[axis] - 1) * dilations[axis] + 1 - pads[axis] - pads[axis + 2];
        return transposed ? (input[axis + 2] - 1) * strides[axis] + span : (input[axis + 2] - span) / strides[axis] + 1;
    }
};

/// Both kinds pair the same elements; they differ in which side is the input.
Tensor by_definition(const Case& c, const Tensor& input, const Tensor& weights) {
    const Shape shape{c.input[0], c.outputs, c.side(0), c.side(1)};
    const Shape& fine = c.transposed ? shape : c.input;
    const Shape& coarse = c.transposed ? c.input : shape;
    std::vector<double> sums(nn::element_count(shape));
    nn::for_each_index(weights.shape, [&, next = 0](const Shape& w) mutable {
        const double weight = weights.floats()[next++];
        const std::int64_t channel = w[0] / (coarse[1] / c.groups) * weights.shape[1] + w[1];
        for (std::int64_t i = 0; i < coarse[0] * coarse[2] * coarse[3]; ++i) {
            const std::int64_t image = i / coarse[3] / coarse[2];
            const std::int64_t y = i / coarse[3] % coarse[2] * c.strides[0] + w[2] * c.dilations[0] - c.pads[0];
            const std::int64_t x = i % coarse[3] * c.strides[1] + w[3] * c.dilations[1] - c.pads[1];
            if (y >= 0 && y < fine[2] && x >= 0 && x < fine[3]) {
                const std::int64_t in_fine = ((image * fine[1] + channel) * fine[2] + y) * fine[3] + x;
                const std::int64_t in_coarse =
                    (image * coarse[1] + w[0]) * coarse[2] * coarse[3] + i % (coarse[2] * coarse[3]);
                sums[c.transposed ? in_fine : in_coarse] += weight * input.floats()[c.transposed ? in_coarse : in_fine];
            }
        }
    });
    return Tensor::of(shape, nn::Kind::real, sums);
}

/// In steps of 1/64, which fp16 holds exactly, so that every way must give the same sums.
Tensor coarse_tensor(const Shape& shape, unsigned seed) {
    std::vector<float> values = random_tensor(shape, seed).floats();
    for (float& value : values) {
        value = std::round(value * 64) / 64;
    }
    return Tensor::of_reals(shape, values);
}

class Convolutions : public testing::TestWithParam<Way> {
protected:
    /// With a bias, a residual and an activation behind it.
    static void check(const Case& c) {
        SCOPED_TRACE(fmt::format("{} on {}, strides {}, dilations {}, pads {}, {} groups{}", nn::to_text(c.weights()),
                                 nn::to_text(c.input), nn::to_text(c.strides), nn::to_text(c.dilations),
                                 nn::to_text(c.pads), c.groups, c.transposed ? ", transposed" : ""));
        const Tensor input = coarse_tensor(c.input, 1);
        const Tensor weights = coarse_tensor(c.weights(), 2);
        const Tensor bias = random_tensor({c.outputs}, 3);
        const Tensor sums = by_definition(c, input, weights);
        const Tensor residual = random_tensor(sums.shape, 4);
        std::vector<float> expected = sums.floats();
        for (std::int64_t i = 0; float& value : expected) {
            value += bias.floats()[i / (c.side(0) * c.side(1)) % c.outputs] + residual.floats()[i];
            value *= value < 0 ? 0.5F : 1;
            ++i;
        }

        GraphWriter g(c.input);
        const std::string made =
            g.node(c.transposed ? "ConvTranspose" : "Conv", {GraphWriter::input, g.constant(weights), g.constant(bias)},
                   {{"strides", c.strides}, {"dilations", c.dilations}, {"pads", c.pads}, {"group", c.groups}});
        const std::string output =
            g.node("LeakyRelu", {g.node("Add", {made, g.constant(residual)})}, {{"alpha", 0.5F}});
        const auto [least, most] = std::ranges::minmax(expected);
        EXPECT_TRUE(are_close(infer(g.finish(output), {input}, GetParam()).front(),
                              Tensor::of_reals(sums.shape, expected), 1e-5 * std::max(most - least, 1.0F)));
    }
};

TEST_P(Convolutions, AreRightInEachKernel) {
    check({.input = {1, 64, 19, 35}, .outputs = 64});
    check({.input = {2, 24, 21, 17}, .outputs = 43, .pads = {0, 2, 1, 0}});
    check({.input = {1, 16, 203, 190}, .outputs = 20});
    check({.input = {1, 32, 33, 18}, .outputs = 3});
    check({.input = {1, 3, 37, 41}, .outputs = 64, .kernel = {7, 7}, .strides = {2, 2}, .pads = {3, 3, 3, 3}});
    check({.input = {1, 18, 20, 13}, .outputs = 130, .strides = {2, 1}});
    check({.input = {2, 256, 3, 2}, .outputs = 72});
    check({.input = {1, 16, 190, 181}, .outputs = 8, .kernel = {1, 1}, .pads = {0, 0, 0, 0}});
    check({.input = {1, 1, 1, 1}, .outputs = 1});
    check({.input = {2, 22, 9, 11}, .outputs = 22, .kernel = {5, 5}, .pads = {2, 2, 2, 2}, .groups = 22});
    check({.input = {1, 32, 9, 7}, .outputs = 16, .kernel = {4, 4}, .strides = {2, 2}, .transposed = true});
}

TEST_P(Convolutions, AreRightForRandomAttributes) {
    std::mt19937 random(unsigned(GetParam()) + 1);
    const auto up_to = [&](int most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
    for (int i = 0; i < 10; ++i) {
        const std::int64_t groups = up_to(3);
        check({.input = {up_to(2), groups * (i % 3 == 0 ? 1 : up_to(20)), 7 + up_to(9), 7 + up_to(9)},
               .outputs = groups * up_to(9),
               .kernel = {up_to(4), up_to(4)},
               .strides = {up_to(3), up_to(3)},
               .dilations = {up_to(2), up_to(2)},
               .pads = {up_to(3) - 1, up_to(3) - 1, up_to(3) - 1, up_to(3) - 1},
               .groups = groups,
               .transposed = i % 2 == 0});
    }
}

INSTANTIATE_TEST_SUITE_P(, Convolutions, testing::Values(Way::cpu, Way::fp32, Way::fp16, Way::matrices),
                         testing::PrintToStringParamName());

} // namespace
} // namespace lorikeet::test
