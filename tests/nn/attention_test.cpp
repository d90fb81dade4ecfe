// Attention against its definition, in each way that exporters spell it.

#include "tests/support/files.hpp"
#include "tests/support/models.hpp"

namespace lorikeet::test {
namespace {

using nn::Shape;
using nn::Tensor;

/// Images of `windows` windows each. Every head has a bias, and every window a mask, if asked.
struct AttentionCase {
    std::int64_t queries = 1;
    std::int64_t keys = 1;
    std::int64_t key_width = 1;
    std::int64_t value_width = 1;
    std::int64_t heads = 1;
    std::int64_t windows = 1;
    std::int64_t images = 1;
    bool has_biases = false;
};

struct Tensors {
    /// Each is windows of all images x tokens x heads x width.
    Tensor queries;
    Tensor keys;
    Tensor values;
    Tensor bias;
    Tensor mask;
};

constexpr float scale = 0.6F;

Tensors tensors_for(const AttentionCase& c) {
    const std::int64_t batch = c.images * c.windows;
    // The first keys are masked out for some queries, whole blocks of them.
    std::vector<float> mask(c.windows * c.queries * c.keys);
    for (std::int64_t i = 0; i < std::ssize(mask); ++i) {
        mask[i] = i / c.keys % 3 == 0 && i % c.keys < c.keys * 3 / 4 ? -std::numeric_limits<float>::infinity() : 0;
    }
    return {random_tensor({batch, c.queries, c.heads, c.key_width}, 1),
            random_tensor({batch, c.keys, c.heads, c.key_width}, 2),
            random_tensor({batch, c.keys, c.heads, c.value_width}, 3),
            random_tensor({c.heads, c.queries, c.keys}, 4, -3, 3),
            Tensor::of_reals({c.windows, 1, c.queries, c.keys}, mask)};
}

Tensor by_definition(const AttentionCase& c, const Tensors& t) {
    const Shape rows{c.images * c.windows, c.queries, c.heads};
    std::vector<double> results;
    nn::for_each_index(rows, [&](const Shape& index) {
        const auto [window, query, head] = std::tuple(index[0], index[1], index[2]);
        const auto row = [&](const Tensor& of, std::int64_t token) {
            return &of.floats()[((window * of.shape[1] + token) * c.heads + head) * of.shape[3]];
        };
        std::vector<double> sums(c.value_width);
        double total = 0;
        for (std::int64_t key = 0; key < c.keys; ++key) {
            double score = scale * std::inner_product(row(t.keys, key), row(t.keys, key) + c.key_width,
                                                      row(t.queries, query), 0.0);
            if (c.has_biases) {
                score += t.bias.floats()[(head * c.queries + query) * c.keys + key] +
                         t.mask.floats()[(window % c.windows * c.queries + query) * c.keys + key];
            }
            total += std::exp(score);
            for (std::int64_t i = 0; i < c.value_width; ++i) {
                sums[i] += std::exp(score) * row(t.values, key)[i];
            }
        }
        std::ranges::transform(sums, std::back_inserter(results), [&](double sum) { return sum / total; });
    });
    return Tensor::of({rows[0], c.queries, c.heads, c.value_width}, nn::Kind::real, results);
}

/// As a Swin transformer has it. The keys and values are the second and third input.
nn::Graph spelt_out(const AttentionCase& c, const Tensors& t) {
    GraphWriter g(t.queries.shape);
    // Through a layer, since only what layers write is stored in fp16.
    const auto by_heads = [&](const std::string& name, const Integers& order) {
        return g.node("Transpose", {g.node("Clip", {name}, {{"max", 1.0F}})}, {{"perm", order}});
    };
    const auto reshaped = [&](const std::string& x, const Integers& shape) {
        return g.node("Reshape", {x, g.constant(Tensor::of_integers(shape))});
    };
    std::string x = g.node("MatMul", {by_heads(GraphWriter::input, {0, 2, 1, 3}), by_heads("keys", {0, 2, 3, 1})});
    x = g.node("Div", {x, g.constant(Tensor::of_reals({}, {2 / scale}))});
    x = g.node("Mul", {g.constant(Tensor::of_reals({c.heads, 1, 1}, std::vector(c.heads, 2.0F))), x});
    if (c.has_biases) {
        x = reshaped(g.node("Add", {x, g.constant(t.bias)}), {c.images, c.windows, c.heads, c.queries, c.keys});
        x = reshaped(g.node("Add", {g.constant(t.mask), x}), {-1, c.heads, c.queries, c.keys});
    }
    x = g.node("MatMul", {g.node("Identity", {g.node("Softmax", {x})}), by_heads("values", {0, 2, 1, 3})});
    nn::Graph graph = g.finish(g.node("Transpose", {x}, {{"perm", Integers{0, 2, 1, 3}}}));
    graph.inputs.insert(graph.inputs.end(), {{"keys"}, {"values"}});
    return graph;
}

int attention_layers(const nn::Program& program) {
    return int(std::ranges::count_if(
        program.layers, [](const nn::Layer& layer) { return std::holds_alternative<nn::Attention>(layer.head); }));
}

class Attention : public testing::TestWithParam<Way> {
protected:
    static void check(const AttentionCase& c) {
        SCOPED_TRACE(
            fmt::format("{} queries, {} keys, widths {} and {}", c.queries, c.keys, c.key_width, c.value_width));
        const Tensors t = tensors_for(c);
        const std::vector inputs{t.queries, t.keys, t.values};
        const nn::Graph graph = spelt_out(c, t);
        EXPECT_EQ(attention_layers(nn::Model(graph).program_for(inputs)),
                  std::max(c.key_width, c.value_width) <= 128 ? 1 : 0);
        // fp16 has 11 bits, and a score sums up to 128 rounded products.
        const double tolerance = GetParam() == Way::cpu || GetParam() == Way::fp32 ? 1e-5 : 3e-3;
        EXPECT_TRUE(are_close(infer(graph, inputs, GetParam()).front(), by_definition(c, t), tolerance));
    }
};

TEST_P(Attention, IsRightOnAwkwardSizes) {
    check({});
    check({.queries = 70, .keys = 128, .key_width = 32, .value_width = 16, .heads = 2});
    check({.queries = 4, .keys = 16, .key_width = 96, .value_width = 96, .windows = 3});
    check({.queries = 49,
           .keys = 197,
           .key_width = 10,
           .value_width = 30,
           .heads = 3,
           .windows = 2,
           .images = 2,
           .has_biases = true});
    check({.queries = 65, .keys = 33, .key_width = 128, .value_width = 128});
    check({.queries = 17, .keys = 20, .key_width = 130, .value_width = 8, .has_biases = true});
}

TEST_P(Attention, IsRightOnRandomSizes) {
    std::mt19937 random(unsigned(GetParam()) + 1);
    const auto up_to = [&](int most) { return std::uniform_int_distribution<std::int64_t>(1, most)(random); };
    for (int i = 0; i < 4; ++i) {
        check({up_to(80), up_to(150), up_to(40), up_to(40), up_to(3), up_to(2), up_to(2), i % 2 == 0});
    }
}

TEST(AttentionPattern, NeedsNoSquareMatrix) {
    // Its scores would be 17 GB.
    const AttentionCase c{.queries = 65'536, .keys = 65'536, .key_width = 4, .value_width = 4};
    const Tensor tokens = random_tensor({1, c.queries, 1, 4}, 1);
    const nn::Program program = nn::Model(spelt_out(c, {tokens})).program_for(std::vector(3, tokens));
    for (const nn::Buffer& buffer : program.buffers) {
        EXPECT_LE(buffer.count, std::ssize(tokens.floats()));
    }
}

TEST(AttentionPattern, StillGivesTheWeightsToWhoeverAsks) {
    GraphWriter g({1, 2, 2});
    const std::string weights = g.node("Softmax", {g.node("MatMul", {GraphWriter::input, GraphWriter::input})});
    nn::Graph graph = g.finish(g.node("MatMul", {weights, GraphWriter::input}));
    graph.outputs.push_back(weights);
    const std::vector<Tensor> made = infer(graph, {Tensor::of_reals({1, 2, 2}, {1, 0, 0, 2})}, Way::cpu);
    // The scores are 1, 0 and 0, 4.
    EXPECT_TRUE(are_close(made[1], Tensor::of_reals({1, 2, 2}, {0.731059F, 0.268941F, 0.017986F, 0.982014F}), 1e-6));
    EXPECT_TRUE(are_close(made[0], Tensor::of_reals({1, 2, 2}, {0.731059F, 0.537883F, 0.017986F, 1.964028F}), 1e-6));
}

INSTANTIATE_TEST_SUITE_P(, Attention, testing::Values(Way::cpu, Way::fp32, Way::fp16, Way::matrices),
                         testing::PrintToStringParamName());

} // namespace
} // namespace lorikeet::test
