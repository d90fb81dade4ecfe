#include "engine/nn/model/onnx_file.hpp"

#include "engine/core/system/files.hpp"
#include "engine/core/text/text.hpp"
#include "engine/nn/model/onnx_functions.hpp"

#include <fmt/format.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <climits>

namespace lorikeet::nn {
namespace fs = std::filesystem;
namespace {

/// Many tensors can name the same bytes of an external file, so the size of the files is no bound.
constexpr std::int64_t most_weights = 500'000'000;

/// The low `width` bytes of each number, which is how the fields that are wider than their type hold it.
template <class Field>
std::string narrowed(const Field& numbers, std::size_t width) {
    std::string bytes;
    for (const auto number : numbers) {
        bytes.append(reinterpret_cast<const char*>(&number), std::min(width, sizeof(number)));
    }
    return bytes;
}

/// Newer than the oldest ONNX that we build with.
constexpr std::int64_t uint4_type = 21;
constexpr std::int64_t int4_type = 22;

/// A byte for each, the low half of a byte first.
std::string from_nibbles(std::string_view bytes, std::size_t count, bool is_signed) {
    std::string wide;
    for (std::size_t i = 0; i < std::min(count, 2 * bytes.size()); ++i) {
        const auto nibble = int(unsigned{std::uint8_t(bytes[i / 2])} >> (i % 2 * 4) & 15U);
        wide += char(is_signed && nibble >= 8 ? nibble - 16 : nibble);
    }
    return wide;
}

bool is_onnx_domain(const std::string& domain) {
    return domain.empty() || domain == "ai.onnx";
}

std::optional<Encoding> find_encoding(std::int64_t type) {
    using enum Encoding;
    using Proto = onnx::TensorProto;
    static const std::map<std::int64_t, Encoding> known{
        {Proto::FLOAT, f32},   {Proto::FLOAT16, f16}, {Proto::BFLOAT16, bf16}, {Proto::DOUBLE, f64},
        {Proto::INT8, i8},     {Proto::INT16, i16},   {Proto::INT32, i32},     {Proto::INT64, i64},
        {Proto::UINT8, u8},    {Proto::UINT16, u16},  {Proto::UINT32, u32},    {Proto::UINT64, u64},
        {Proto::BOOL, boolean}};
    return known.contains(type) ? std::optional(known.at(type)) : std::nullopt;
}

class Reader {
public:
    explicit Reader(const fs::path& file) : folder_(fs::canonical(fs::absolute(file).parent_path())) {}

    Graph read(onnx::ModelProto model) && {
        const auto opset =
            std::ranges::find_if(model.opset_import(), is_onnx_domain, &onnx::OperatorSetIdProto::domain);
        if (!model.has_graph() || opset == model.opset_import().end()) {
            throw Error("is not a whole ONNX model: it has no graph or no opset");
        }
        inline_functions(model);
        Graph graph = read_graph(model.graph(), true);
        graph.opset = int(std::clamp<std::int64_t>(opset->version(), 0, INT_MAX));
        graph.data_files = std::move(data_files_);
        return graph;
    }

    Tensor read(const onnx::TensorProto& tensor) && { return read_tensor(tensor); }

private:
    Graph read_graph(const onnx::GraphProto& proto, bool is_main) {
        Graph graph;
        for (const onnx::TensorProto& tensor : proto.initializer()) {
            graph.constants[tensor.name()] = read_tensor(tensor);
            types_[tensor.name()] = tensor.data_type();
        }
        for (const onnx::ValueInfoProto& input : proto.input()) {
            // Older files list their weights as inputs too.
            if (!graph.constants.contains(input.name())) {
                graph.inputs.push_back(is_main ? read_input(input) : Input{input.name()});
                types_[input.name()] = input.type().tensor_type().elem_type();
            }
        }
        for (const onnx::ValueInfoProto& output : proto.output()) {
            graph.outputs.push_back(output.name());
            graph.output_encodings.push_back(
                find_encoding(output.type().tensor_type().elem_type()).value_or(Encoding::f32));
        }
        for (const onnx::NodeProto& node : proto.node()) {
            follow_types(node, graph.nodes.emplace_back(read_node(node)));
        }
        return graph;
    }

    static Input read_input(const onnx::ValueInfoProto& info) {
        if (!info.type().has_tensor_type()) {
            throw Error(fmt::format("its input '{}' is not a tensor", info.name()));
        }
        const onnx::TypeProto::Tensor& type = info.type().tensor_type();
        const Encoding encoding = onnx_encoding(type.elem_type());
        Input input{.name = info.name(), .kind = kind_of(encoding), .encoding = encoding};
        if (type.has_shape()) {
            input.shape.emplace();
            for (const auto& dimension : type.shape().dim()) {
                input.shape->push_back(dimension.has_dim_value() && dimension.dim_value() >= 0 ? dimension.dim_value()
                                                                                               : -1);
            }
        }
        return input;
    }

    /// Values have only a kind once they are lowered, so CastLike and the quantisers are told here how wide their
    /// integers are.
    void follow_types(const onnx::NodeProto& proto, Node& node) {
        const auto type_of = [&](std::size_t input) {
            return input < node.inputs.size() ? types_[node.inputs[input]] : 0;
        };
        std::int64_t type = type_of(node.type == "CastLike" || node.type == "Where" ? 1 : 0);
        for (const onnx::AttributeProto& attribute : proto.attribute()) {
            type = attribute.name() == "to" ? attribute.i() : type;
            type = attribute.name() == "value" && attribute.has_t() ? attribute.t().data_type() : type;
        }
        if (node.type == "Shape" || node.type == "Size" || node.type.starts_with("Arg")) {
            type = onnx::TensorProto::INT64;
        }
        const bool quantizes = node.type.ends_with("QuantizeLinear") || node.type.starts_with("QLinear");
        if (quantizes) {
            type = type_of(node.type == "QuantizeLinear" ? 2 : 7);
            const auto stated = node.attributes.find("output_dtype");
            const auto* const number =
                stated != node.attributes.end() ? std::get_if<std::int64_t>(&stated->second) : nullptr;
            type = type == 0 && number != nullptr ? *number : type;
        }
        if (quantizes || (node.type == "CastLike" && find_encoding(type))) {
            node.attributes["to"] = type;
        }
        for (const std::string& output : node.outputs) {
            types_[output] = type;
        }
    }

    Node read_node(const onnx::NodeProto& proto) {
        // For 4 and 16 bits, ONNX Runtime's quantiser writes these two in its own domain.
        const bool is_standard = is_onnx_domain(proto.domain()) ||
                                 (proto.domain() == "com.microsoft" &&
                                  (proto.op_type() == "QuantizeLinear" || proto.op_type() == "DequantizeLinear"));
        Node node{.type = is_standard ? proto.op_type() : proto.domain() + "." + proto.op_type(),
                  .inputs = {proto.input().begin(), proto.input().end()},
                  .outputs = {proto.output().begin(), proto.output().end()},
                  .name = proto.name()};
        for (const onnx::AttributeProto& attribute : proto.attribute()) {
            node.attributes[attribute.name()] = read_attribute(attribute);
        }
        return node;
    }

    Attribute read_attribute(const onnx::AttributeProto& attribute) {
        switch (attribute.type()) {
        case onnx::AttributeProto::INT:
            return attribute.i();
        case onnx::AttributeProto::FLOAT:
            return attribute.f();
        case onnx::AttributeProto::INTS:
            return std::vector<std::int64_t>(attribute.ints().begin(), attribute.ints().end());
        case onnx::AttributeProto::FLOATS:
            return std::vector<float>(attribute.floats().begin(), attribute.floats().end());
        case onnx::AttributeProto::TENSOR:
            return read_tensor(attribute.t());
        case onnx::AttributeProto::GRAPH:
            return std::make_shared<const Graph>(read_graph(attribute.g(), false));
        default:
            return attribute.s();
        }
    }

    Tensor read_tensor(const onnx::TensorProto& tensor) {
        const Shape shape(tensor.dims().begin(), tensor.dims().end());
        const bool is_in_nibbles = tensor.data_type() == uint4_type || tensor.data_type() == int4_type;
        const Encoding encoding = is_in_nibbles ? Encoding::i8 : onnx_encoding(tensor.data_type());
        const auto count = std::size_t(element_count(shape));
        weights_ += std::int64_t(count);
        if (weights_ > most_weights) {
            throw Error(fmt::format("it declares too many weights; the limit is {}", most_weights));
        }
        const auto decoded = [&](std::string_view bytes) {
            return is_in_nibbles ? decode(shape, encoding, from_nibbles(bytes, count, tensor.data_type() == int4_type))
                                 : decode(shape, encoding, bytes);
        };
        const std::size_t width = bytes_of(encoding);
        if (tensor.data_location() == onnx::TensorProto::EXTERNAL) {
            return read_external(tensor, is_in_nibbles ? (count + 1) / 2 : count * width, decoded);
        }
        if (tensor.has_raw_data()) {
            return decoded(tensor.raw_data());
        }
        return decoded(narrowed(tensor.float_data(), width) + narrowed(tensor.double_data(), width) +
                       narrowed(tensor.int32_data(), width) + narrowed(tensor.int64_data(), width) +
                       narrowed(tensor.uint64_data(), width));
    }

    Tensor read_external(const onnx::TensorProto& tensor, std::size_t length,
                         const std::function<Tensor(std::string_view)>& decoded) {
        std::map<std::string, std::string> entries{{"offset", "0"}};
        for (const onnx::StringStringEntryProto& entry : tensor.external_data()) {
            entries[entry.key()] = entry.value();
        }
        const fs::path file = fs::weakly_canonical(folder_ / to_path(entries["location"]));
        if (std::ranges::mismatch(folder_, file).in1 != folder_.end()) {
            throw Error(fmt::format("its weights in '{}' are outside the model's own folder", entries["location"]));
        }
        if (std::ranges::find(data_files_, file) == data_files_.end()) {
            data_files_.push_back(file);
        }
        const platform::Mapping mapping = map_input(file);
        const double offset = parse_number(entries["offset"]).value_or(-1);
        if (offset < 0 || offset + double(length) > double(mapping.bytes().size())) {
            throw Error(fmt::format("its weights in '{}' are cut short", entries["location"]));
        }
        return decoded(mapping.bytes().substr(std::size_t(offset), length));
    }

    fs::path folder_;
    std::vector<fs::path> data_files_;
    std::int64_t weights_ = 0;
    /// ONNX's number for the type of each value, as far as integers go; 0 if it is not known.
    std::map<std::string, std::int64_t> types_;
};

template <class Proto>
Proto parse_message(std::string_view bytes, std::string_view what) {
    if (bytes.starts_with("version https://git-lfs")) {
        throw Error("is only a Git LFS pointer; fetch the file itself with 'git lfs pull'");
    }
    Proto message;
    if (bytes.size() > INT_MAX || !message.ParseFromArray(bytes.data(), int(bytes.size()))) {
        throw Error(fmt::format("is not an ONNX {}, or is cut short", what));
    }
    return message;
}

template <class Proto>
auto read_message(const fs::path& file, std::string_view what) {
    const platform::Mapping mapping = map_input(file);
    try {
        return Reader(file).read(parse_message<Proto>(mapping.bytes(), what));
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

} // namespace

Graph read_onnx(const fs::path& file) {
    return read_message<onnx::ModelProto>(file, "model");
}

Graph parse_onnx(std::string_view bytes) {
    return Reader(platform::program_path()).read(parse_message<onnx::ModelProto>(bytes, "model"));
}

Tensor read_onnx_tensor(const fs::path& file) {
    return read_message<onnx::TensorProto>(file, "tensor");
}

std::pair<double, double> quantized_range(std::int64_t type) {
    using Proto = onnx::TensorProto;
    static const std::map<std::int64_t, std::pair<double, double>> ranges{
        {Proto::UNDEFINED, {0, 255}}, {Proto::UINT8, {0, 255}},          {Proto::INT8, {-128, 127}},
        {Proto::UINT16, {0, 65'535}}, {Proto::INT16, {-32'768, 32'767}}, {uint4_type, {0, 15}},
        {int4_type, {-8, 7}}};
    if (!ranges.contains(type)) {
        throw Error(fmt::format("quantising to ONNX's type {} is not supported", type));
    }
    return ranges.at(type);
}

Encoding onnx_encoding(std::int64_t type) {
    if (const std::optional<Encoding> encoding = find_encoding(type)) {
        return *encoding;
    }
    throw Error(fmt::format("tensors of ONNX's type {} are not supported", type));
}

} // namespace lorikeet::nn
