#include "tests/support/models.hpp"

#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

namespace lorikeet::test {

nn::Processor processor_for(Way way) {
    if (way == Way::cpu) {
        return {};
    }
    // A device apart from the shared engine's, which keeps its own account of that one's memory.
    static auto* const owner = new render::Engine(render::choose_device("gpu"));
    nn::Processor processor =
        nn::Processor::gpu(owner->scheduler(), way == Way::fp32 ? nn::Precision::fp32 : nn::Precision::fp16);
    if (way == Way::fp16) {
        processor.arithmetic.matrices = gpu::Matrices::none;
    } else if (way == Way::matrices && processor.arithmetic.matrices == gpu::Matrices::none) {
        // Those of a software device are never chosen, but they are the real extension.
        const gpu::Features& offered = owner->scheduler().device().features();
        processor.arithmetic =
            offered.matrices != gpu::Matrices::none
                ? nn::Arithmetic{true, offered.matrices, offered.team_size, offered.shape}
                : nn::Arithmetic{offered.half_storage,
                                 offered.half_storage ? gpu::Matrices::emulated : gpu::Matrices::none, 64};
    }
    return processor;
}

recipe::Step model_step(const nn::Graph& graph, const std::string& settings) {
    const Folder folder;
    return recipe::Step::parse("model:file=" + folder.write("net.onnx", to_onnx(graph)) +
                               (settings.empty() ? "" : "," + settings));
}

nn::Graph mean_color_classifier() {
    GraphWriter g({1, 3, -1, -1});
    return g.finish(g.node("Flatten", {g.node("GlobalAveragePool", {GraphWriter::input})}));
}

nn::Tensor random_tensor(const nn::Shape& shape, unsigned seed, float low, float high) {
    std::mt19937 random(seed);
    std::vector<float> values(nn::element_count(shape));
    std::ranges::generate(values, [&] { return std::uniform_real_distribution(low, high)(random); });
    return nn::Tensor::of_reals(shape, std::move(values));
}

void PrintTo(Way way, std::ostream* stream) { // NOLINT(readability-identifier-naming)
    *stream << std::array{"cpu", "fp32", "fp16", "matrices"}.at(std::size_t(way));
}

std::vector<nn::Tensor> infer(const nn::Graph& graph, const std::vector<nn::Tensor>& inputs, Way way) {
    nn::Runtime runtime;
    return nn::infer(runtime, std::make_shared<const nn::Model>(graph), inputs, processor_for(way)).outputs;
}

testing::AssertionResult are_close(const nn::Tensor& actual, const nn::Tensor& expected, double absolute,
                                   double relative) {
    if (actual.shape != expected.shape) {
        return testing::AssertionFailure()
               << "the shape is " << nn::to_text(actual.shape) << ", not " << nn::to_text(expected.shape);
    }
    for (std::size_t i = 0; i < expected.floats().size(); ++i) {
        const float got = actual.floats()[i];
        const float wanted = expected.floats()[i];
        const bool same = got == wanted || (std::isnan(got) && std::isnan(wanted));
        if (!same && !(std::abs(got - wanted) <= absolute + relative * std::abs(wanted))) {
            return testing::AssertionFailure() << "element " << i << " is " << got << ", not " << wanted;
        }
    }
    return testing::AssertionSuccess();
}

} // namespace lorikeet::test
