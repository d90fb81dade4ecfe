#include "tests/support/models.hpp"

#include "tests/support/files.hpp"
#include "tests/support/rendering.hpp"

#include <onnx/onnx_pb.h>

namespace lorikeet::test {
namespace {

void write(const nn::Tensor& tensor, onnx::TensorProto& proto) {
    proto.mutable_dims()->Add(tensor.shape.begin(), tensor.shape.end());
    proto.set_data_type(tensor.kind == nn::Kind::real ? onnx::TensorProto::FLOAT : onnx::TensorProto::INT64);
    for (std::int64_t i = 0; i < tensor.numbers->size(); ++i) {
        tensor.kind == nn::Kind::real ? proto.add_float_data(tensor.floats()[i])
                                      : proto.add_int64_data(std::int64_t(tensor.numbers->at(i)));
    }
}

void write(const nn::Attribute& attribute, onnx::AttributeProto& proto) {
    using Proto = onnx::AttributeProto;
    proto.set_type(std::array{Proto::INT, Proto::FLOAT, Proto::STRING, Proto::INTS, Proto::FLOATS, Proto::TENSOR}.at(
        attribute.index()));
    if (const auto* const integer = std::get_if<std::int64_t>(&attribute)) {
        proto.set_i(*integer);
    } else if (const auto* const real = std::get_if<float>(&attribute)) {
        proto.set_f(*real);
    } else if (const auto* const text = std::get_if<std::string>(&attribute)) {
        proto.set_s(*text);
    } else if (const auto* const integers = std::get_if<Integers>(&attribute)) {
        proto.mutable_ints()->Add(integers->begin(), integers->end());
    } else if (const auto* const reals = std::get_if<std::vector<float>>(&attribute)) {
        proto.mutable_floats()->Add(reals->begin(), reals->end());
    } else {
        write(std::get<nn::Tensor>(attribute), *proto.mutable_t());
    }
}

void write(const nn::Node& node, onnx::NodeProto& proto) {
    proto.set_op_type(node.type);
    *proto.mutable_input() = {node.inputs.begin(), node.inputs.end()};
    *proto.mutable_output() = {node.outputs.begin(), node.outputs.end()};
    for (const auto& [name, attribute] : node.attributes) {
        onnx::AttributeProto& added = *proto.add_attribute();
        added.set_name(name);
        write(attribute, added);
    }
}

void write(const nn::Input& input, onnx::ValueInfoProto& proto) {
    proto.set_name(input.name);
    onnx::TypeProto::Tensor& type = *proto.mutable_type()->mutable_tensor_type();
    type.set_elem_type(onnx::TensorProto::FLOAT);
    for (const std::int64_t length : input.shape.value_or(nn::Shape())) {
        auto& dimension = *type.mutable_shape()->add_dim();
        length < 0 ? dimension.set_dim_param("open") : dimension.set_dim_value(length);
    }
}

nn::Processor processor_for(Way way) {
    if (way == Way::cpu) {
        return {};
    }
    // A device apart from the shared renderer's, which keeps its own account of that one's memory.
    static auto* const owner = new render::Renderer(render::choose_device("gpu"));
    nn::Processor processor =
        nn::Processor::gpu(owner->scheduler(), way == Way::fp32 ? nn::Precision::fp32 : nn::Precision::fp16);
    if (way == Way::fp16) {
        processor.arithmetic.matrices = gpu::Matrices::none;
    } else if (way == Way::matrices && processor.arithmetic.matrices == gpu::Matrices::none) {
        processor.arithmetic = {true, gpu::Matrices::emulated, 64};
    }
    return processor;
}

} // namespace

std::string to_onnx(const nn::Graph& graph) {
    onnx::ModelProto model;
    model.set_ir_version(8);
    model.add_opset_import()->set_version(graph.opset);
    onnx::GraphProto& proto = *model.mutable_graph();
    for (const nn::Node& node : graph.nodes) {
        write(node, *proto.add_node());
    }
    for (const auto& [name, tensor] : graph.constants) {
        onnx::TensorProto& added = *proto.add_initializer();
        added.set_name(name);
        write(tensor, added);
    }
    for (const nn::Input& input : graph.inputs) {
        write(input, *proto.add_input());
    }
    for (const std::string& output : graph.outputs) {
        proto.add_output()->set_name(output);
    }
    return model.SerializeAsString();
}

filters::Step model_step(const nn::Graph& graph, const std::string& settings) {
    const Folder folder;
    return filters::Step::parse("model:file=" + folder.write("net.onnx", to_onnx(graph)) +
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
