#include "engine/nn/model/onnx_functions.hpp"

#include "engine/core/error.hpp"
#include "engine/core/system/memory.hpp"

#include <fmt/format.h>
#include <google/protobuf/unknown_field_set.h>

namespace lorikeet::nn {
namespace {

using Nodes = google::protobuf::RepeatedPtrField<onnx::NodeProto>;
using Attributes = std::map<std::string, onnx::AttributeProto>;

/// By the field's number, since it is newer than the oldest ONNX that we build with.
Attributes defaults_of(const onnx::FunctionProto& function) {
    constexpr int attribute_proto_field = 11;
    google::protobuf::UnknownFieldSet fields;
    Attributes defaults;
    for (int i = 0, end = fields.ParseFromString(function.SerializeAsString()) ? fields.field_count() : 0; i < end;
         ++i) {
        const google::protobuf::UnknownField& field = fields.field(i);
        if (onnx::AttributeProto attribute; field.number() == attribute_proto_field &&
                                            field.type() == google::protobuf::UnknownField::TYPE_LENGTH_DELIMITED &&
                                            attribute.ParseFromString(field.length_delimited())) {
            defaults[attribute.name()] = attribute;
        }
    }
    return defaults;
}

class Inliner {
public:
    explicit Inliner(const onnx::ModelProto& model) {
        for (const onnx::FunctionProto& function : model.functions()) {
            functions_[{function.domain(), function.name()}] = &function;
        }
    }

    void expand(Nodes& nodes, int depth) {
        constexpr int deepest = 32;
        if (depth > deepest) {
            throw Error("its functions are nested too deeply, or call themselves");
        }
        Nodes expanded;
        for (onnx::NodeProto& node : nodes) {
            if (const auto function = functions_.find({node.domain(), node.op_type()}); function != functions_.end()) {
                Nodes body = body_for(node, *function->second);
                expand(body, depth + 1);
                for (onnx::NodeProto& inner : body) {
                    expanded.Add(std::move(inner));
                }
                continue;
            }
            for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
                if (attribute.has_g()) {
                    expand(*attribute.mutable_g()->mutable_node(), depth + 1);
                }
            }
            expanded.Add(std::move(node));
        }
        nodes.Swap(&expanded);
    }

private:
    /// What the names in a function mean for one call.
    struct Binding {
        std::string prefix;
        std::map<std::string, std::string> names{{"", ""}};
        Attributes attributes;

        void rename(std::string& name) const { name = names.contains(name) ? names.at(name) : prefix + name; }
    };

    /// A few bytes of functions that each call the next twice would otherwise fill any memory.
    void count_copy(const google::protobuf::Message& message) {
        copied_ += message.SpaceUsedLong();
        if (copied_ > 256 * mebibyte) {
            throw Error("its functions come to too many nodes");
        }
    }

    Nodes body_for(const onnx::NodeProto& call, const onnx::FunctionProto& function) {
        count_copy(function);
        Binding binding{.prefix = fmt::format("{}#{}/", function.name(), ++calls_),
                        .attributes = defaults_of(function)};
        for (int i = 0; i < function.input_size(); ++i) {
            binding.names[function.input(i)] = i < call.input_size() ? call.input(i) : "";
        }
        for (const onnx::AttributeProto& attribute : call.attribute()) {
            binding.attributes[attribute.name()] = attribute;
        }
        Nodes body = function.node();
        bind(body, binding);
        // An output may also be an input, or another output.
        for (int i = 0; i < std::min(function.output_size(), call.output_size()); ++i) {
            onnx::NodeProto& identity = *body.Add();
            identity.set_op_type("Identity");
            identity.add_input(function.output(i));
            binding.rename(*identity.mutable_input(0));
            identity.add_output(call.output(i));
        }
        return body;
    }

    void bind(Nodes& nodes, const Binding& binding) {
        for (onnx::NodeProto& node : nodes) {
            for (auto* const names : {node.mutable_input(), node.mutable_output()}) {
                std::ranges::for_each(*names, [&](std::string& name) { binding.rename(name); });
            }
            for (onnx::AttributeProto& attribute : *node.mutable_attribute()) {
                bind(attribute, binding);
            }
            count_copy(node);
        }
    }

    void bind(onnx::AttributeProto& attribute, const Binding& binding) {
        if (!attribute.ref_attr_name().empty()) {
            // One that the call leaves out loses its name, so that the operator's default holds.
            const auto given = binding.attributes.find(attribute.ref_attr_name());
            const std::string name = given != binding.attributes.end() ? attribute.name() : "";
            attribute = given != binding.attributes.end() ? given->second : onnx::AttributeProto();
            attribute.set_name(name);
            count_copy(attribute);
        } else if (attribute.has_g()) {
            onnx::GraphProto& graph = *attribute.mutable_g();
            const auto rename = [&](auto& value) { binding.rename(*value.mutable_name()); };
            std::ranges::for_each(*graph.mutable_input(), rename);
            std::ranges::for_each(*graph.mutable_output(), rename);
            std::ranges::for_each(*graph.mutable_initializer(), rename);
            bind(*graph.mutable_node(), binding);
        }
    }

    std::map<std::pair<std::string, std::string>, const onnx::FunctionProto*> functions_;
    std::size_t copied_ = 0;
    int calls_ = 0;
};

} // namespace

void inline_functions(onnx::ModelProto& model) {
    if (model.functions_size() > 0) {
        Inliner(model).expand(*model.mutable_graph()->mutable_node(), 0);
    }
}

} // namespace lorikeet::nn
