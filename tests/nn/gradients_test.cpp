#include "engine/nn/training/gradients.hpp"
#include "engine/nn/training/loss.hpp"
#include "tests/support/models.hpp"

namespace lorikeet::test {
namespace {

using nn::Shape;
using nn::Tensor;

struct GradientCase {
    std::string name;
    /// Of the inputs, which are called "0", "1" and so on. The nodes' results are called "a", "b" and so on.
    std::vector<Shape> shapes;
    std::vector<nn::Node> nodes;
    nn::LossKind loss = nn::LossKind::l2;
};

void PrintTo(const GradientCase& tried, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << tried.name;
}

nn::Node node(const char* type, std::vector<std::string> inputs, GraphWriter::Attributes attributes = {}) {
    return {type, std::move(inputs), {}, std::move(attributes)};
}

GraphWriter::Attributes window(std::int64_t side, std::int64_t stride, std::int64_t pad) {
    return {{"kernel_shape", Integers(2, side)}, {"strides", Integers(2, stride)}, {"pads", Integers(4, pad)}};
}

std::vector<GradientCase> cases() {
    return {
        {"convolution", {{2, 3, 7, 6}, {5, 3, 3, 3}, {5}}, {node("Conv", {"0", "1", "2"}, window(3, 1, 1))}},
        {"strided_convolution",
         {{2, 4, 9, 8}, {8, 4, 3, 2}},
         {node("Conv", {"0", "1"},
               {{"strides", Integers{2, 3}}, {"dilations", Integers{2, 1}}, {"pads", Integers{0, 2, 1, 0}}})}},
        {"wide_convolution", {{3, 16, 17, 13}, {132, 16, 3, 3}}, {node("Conv", {"0", "1"}, window(3, 1, 1))}},
        {"groups", {{1, 4, 5, 5}, {6, 2, 1, 1}}, {node("Conv", {"0", "1"}, {{"group", 2}})}},
        {"classifier",
         {{5, 2, 3, 3}, {7, 18}, {7}},
         {node("Flatten", {"0"}), node("Gemm", {"a", "1", "2"}, {{"transB", 1}})},
         nn::LossKind::cross_entropy},
        {"batch_matmul", {{3, 17, 20}, {3, 20, 18}}, {node("MatMul", {"0", "1"})}},
        {"broadcast_matmul", {{2, 1, 3, 4}, {3, 4, 2}}, {node("MatMul", {"0", "1"})}, nn::LossKind::l1},
        {"max_pool", {{2, 3, 6, 4}}, {node("MaxPool", {"0"}, window(2, 2, 0))}},
        {"overlapping_max_pool", {{1, 2, 7, 6}}, {node("MaxPool", {"0"}, window(3, 2, 1))}},
        {"tied_max_pool",
         {{1, 2, 1, 1}, {1, 2, 4, 4}},
         {node("Floor", {"1"}), node("Add", {"0", "a"}), node("MaxPool", {"b"}, window(2, 2, 0))}},
        {"average_pools",
         {{2, 3, 7, 5}},
         {node("AveragePool", {"0"}, window(3, 2, 1)), node("GlobalAveragePool", {"a"})}},
        {"residual",
         {{2, 4, 3, 5}, {4, 1, 1}},
         {node("PRelu", {"0", "1"}), node("Tanh", {"a"}), node("Relu", {"0"}), node("Add", {"b", "c"}),
          node("Sigmoid", {"d"}), node("Mul", {"e", "0"})}},
        {"smooth_functions",
         {{3, 600}, {600}},
         {node("Gelu", {"0"}), node("Softplus", {"1"}), node("Sqrt", {"b"}), node("Div", {"a", "c"}),
          node("Sin", {"d"}), node("Pow", {"b", "e"}), node("Cos", {"f"}), node("Min", {"g", "0"}),
          node("Softmax", {"h"}), node("Log", {"i"})}},
        {"moves", {{40, 36}, {36, 3}}, {node("Transpose", {"0"}), node("Concat", {"a", "1", "1"}, {{"axis", 1}})}},
    };
}

/// Shuffled, from -1 to 1. No two are nearly equal, where a maximum would have a kink within a finite difference.
std::vector<float> spaced_numbers(std::int64_t count, unsigned seed) {
    std::vector<float> numbers(count);
    std::ranges::generate(numbers, [&, i = 0.0F]() mutable { return (2 * i++ + 0.7F) / float(count) - 1; });
    std::ranges::shuffle(numbers, std::mt19937(seed));
    return numbers;
}

/// The loss of a case, and then its gradient for each input.
class Derivation {
public:
    explicit Derivation(const GradientCase& tried) : loss_(tried.loss) {
        nn::Graph graph{.opset = 20, .nodes = tried.nodes};
        for (const Shape& shape : tried.shapes) {
            graph.inputs.push_back({.name = std::to_string(inputs.size())});
            inputs.push_back(spaced_numbers(nn::element_count(shape), unsigned(inputs.size() + 1)));
        }
        for (char name = 'a'; nn::Node& added : graph.nodes) {
            graph.outputs = added.outputs = {std::string(1, name++)};
        }
        model_ = std::make_shared<const nn::Model>(graph);
        shapes_ = tried.shapes;
    }

    std::vector<Tensor> run(Way way) {
        nn::Executable& executable = *runtime_.prepare(model_, "", processor_for(way), 1, [&] { return program(); });
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            std::ranges::copy(std::as_bytes(std::span(inputs[i])),
                              executable.port(0, executable.program().inputs[i])->bytes().begin());
        }
        return nn::run_once(executable, {}).outputs;
    }

    std::vector<std::vector<float>> inputs;

private:
    [[nodiscard]] nn::Program program() const {
        nn::Builder b;
        std::vector<nn::Value> values;
        std::ranges::transform(shapes_, std::back_inserter(values), [&](const Shape& shape) { return b.input(shape); });
        const nn::Value result = model_->lower(b, values, 1).front();
        const Tensor target = loss_ == nn::LossKind::cross_entropy ? Tensor::of_reals({5}, {6, 0, 3, 3, 1})
                                                                   : random_tensor(result.shape, 99);
        const nn::Loss loss = add_loss(b, loss_, result, b.constant(target));
        b.output(loss.value);
        for (const nn::Value& gradient : add_gradients(b, result, loss.gradient, values)) {
            b.output(gradient);
        }
        return std::move(b).finish();
    }

    nn::LossKind loss_;
    std::vector<Shape> shapes_;
    std::shared_ptr<const nn::Model> model_;
    nn::Runtime runtime_;
};

float largest_of(const Tensor& tensor) {
    return std::abs(std::ranges::max(tensor.floats(), {}, [](float value) { return std::abs(value); }));
}

using Gradients = testing::TestWithParam<GradientCase>;

// One element moves the loss by less than a float can show. So many move at once, each uphill by the gradient's own
// account: any that is wrong then changes the sum, rather than cancelling out.
TEST_P(Gradients, AgreeWithFiniteDifferences) {
    Derivation derivation(GetParam());
    const std::vector<Tensor> found = derivation.run(Way::cpu);
    std::mt19937 random(1);
    for (std::size_t trial = 0; trial < 4 * derivation.inputs.size(); ++trial) {
        const std::size_t input = trial / 4;
        const std::vector<float> start = derivation.inputs[input];
        const std::vector<float>& gradient = found[input + 1].floats();
        std::vector<float> direction(start.size());
        double expected = 0;
        for (std::size_t i = 0; i < start.size(); ++i) {
            direction[i] = std::copysign(std::uniform_real_distribution(0.0F, 1.0F)(random), gradient[i]);
            expected += direction[i] * gradient[i];
        }
        constexpr float step = 0.002F;
        const auto loss_at = [&](float distance) {
            std::ranges::transform(start, direction, derivation.inputs[input].begin(),
                                   [&](float x, float way) { return x + distance * way; });
            return double(derivation.run(Way::cpu).front().floats().front());
        };
        const double measured = (loss_at(step) - loss_at(-step)) / (2 * step);
        const double rounding = 2e-7 * found.front().floats().front() / step;
        EXPECT_NEAR(measured, expected, 0.005 * expected + rounding) << "input " << input;
        derivation.inputs[input] = start;
    }
}

TEST_P(Gradients, AreOnTheGpuAsOnTheCpu) {
    Derivation derivation(GetParam());
    const std::vector<Tensor> expected = derivation.run(Way::cpu);
    const std::vector<Tensor> found = derivation.run(Way::fp32);
    for (std::size_t i = 0; i < expected.size(); ++i) {
        EXPECT_TRUE(are_close(found[i], expected[i], 2e-4 * largest_of(expected[i]))) << "output " << i;
    }
}

INSTANTIATE_TEST_SUITE_P(, Gradients, testing::ValuesIn(cases()), testing::PrintToStringParamName());

} // namespace
} // namespace lorikeet::test
