#include "engine/nn/model/model.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text/text.hpp"
#include "engine/nn/model/onnx_file.hpp"
#include "engine/nn/model/passes.hpp"
#include "engine/nn/model/scope.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace lorikeet::nn {
namespace {

std::set<std::string> missing_operators(const Graph& graph) {
    std::set<std::string> missing;
    for (const Node& node : graph.nodes) {
        if (!operators().contains(node.type)) {
            missing.insert(node.type);
        }
        for (const Graph* const subgraph : node.subgraphs()) {
            missing.merge(missing_operators(*subgraph));
        }
    }
    return missing;
}

void check_operators(const Graph& graph) {
    if (const std::set<std::string> missing = missing_operators(graph); !missing.empty()) {
        throw Error(fmt::format("it uses operators that Lorikeet does not have: {}", fmt::join(missing, ", ")));
    }
}

void check_input(const Input& declared, const Shape& given) {
    const auto agrees = [](std::int64_t wanted, std::int64_t length) { return wanted < 0 || wanted == length; };
    if (declared.shape && !std::ranges::equal(*declared.shape, given, agrees)) {
        throw Error(
            fmt::format("its input '{}' must be {}, not {}", declared.name, to_text(*declared.shape), to_text(given)));
    }
}

using Names = std::set<std::string>;

Names values_needed_to_plan(const Graph& graph, Names needed);

/// Adds what a branch or a loop's body needs from around it. A loop's body has its condition as an output more.
void add_needs_of_subgraph(const Node& node, const Graph& subgraph, Names& needed) {
    const std::size_t shift = node.type == "Loop" ? 1 : 0;
    Names inner;
    for (std::size_t i = 0; i < subgraph.outputs.size(); ++i) {
        const bool decides = i < shift && node.inputs.size() > 1 && !node.inputs[1].empty();
        const std::string output = i >= shift && i - shift < node.outputs.size() ? node.outputs[i - shift] : "";
        if (decides || (!output.empty() && needed.contains(output))) {
            inner.insert(subgraph.outputs[i]);
        }
    }
    // What a turn needs, the turn before must give.
    for (bool grew = true; grew;) {
        inner = values_needed_to_plan(subgraph, std::move(inner));
        grew = false;
        for (std::size_t i = shift; i < std::min(subgraph.inputs.size(), node.inputs.size()); ++i) {
            if (inner.contains(subgraph.inputs[i].name)) {
                needed.insert(node.inputs[i]);
                grew =
                    (i - shift < subgraph.outputs.size() && inner.insert(subgraph.outputs[i - shift]).second) || grew;
            }
        }
    }
    std::ranges::copy_if(node.captures, std::inserter(needed, needed.end()),
                         [&](const std::string& name) { return inner.contains(name); });
}

/// Adds to `needed` all that it and the graph's own planning depend on.
Names values_needed_to_plan(const Graph& graph, Names needed) {
    for (const Node& node : graph.nodes | std::views::reverse) {
        const Operator& kind = operators().at(node.type);
        const std::vector<const Graph*> subgraphs = node.subgraphs();
        const auto is_needed = [&](const std::string& name) { return !name.empty() && needed.contains(name); };
        const bool passes_on =
            subgraphs.empty() && !kind.reads_only_shape && std::ranges::any_of(node.outputs, is_needed);
        for (std::size_t i = 0; i < node.inputs.size(); ++i) {
            if (passes_on || (i >= kind.planned_inputs.first && i <= kind.planned_inputs.second)) {
                needed.insert(node.inputs[i]);
            }
        }
        for (const Graph* const subgraph : subgraphs) {
            add_needs_of_subgraph(node, *subgraph, needed);
        }
    }
    return needed;
}

} // namespace

Model::Model(Graph graph) : graph_(std::move(graph)) {
    if (graph_.outputs.empty()) {
        throw Error("it has no outputs");
    }
    for (const Input& input : graph_.inputs) {
        Shape least = input.shape.value_or(Shape());
        std::ranges::replace(least, -1, 1);
        element_count(least);
    }
    check_operators(graph_);
    find_captures(graph_);
    sort_nodes(graph_);
    fold_constants(graph_);
    fold_batch_norms(graph_);
    drop_unused_constants(graph_);
    const Names needed = values_needed_to_plan(graph_, {});
    for (const Input& input : graph_.inputs) {
        needs_values_.push_back(needed.contains(input.name));
    }
}

std::shared_ptr<const Model> Model::load(const std::filesystem::path& file) {
    Graph graph = read_onnx(file);
    try {
        return std::make_shared<const Model>(std::move(graph));
    } catch (const Error& error) {
        throw FileError(file, error.what());
    }
}

Warnings Model::warnings() const {
    constexpr int newest_opset = 24;
    if (graph_.opset <= newest_opset) {
        return {};
    }
    return {fmt::format("the network is of ONNX opset {}, and Lorikeet knows opsets up to {}; an operator that has "
                        "changed since may give a wrong result",
                        graph_.opset, newest_opset)};
}

std::vector<Value> Model::lower(Builder& builder, std::span<const Value> inputs, std::size_t count) const {
    Scope scope(graph_, builder);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        scope.set(graph_.inputs.at(i).name, inputs[i]);
    }
    for (const Node& node : graph_.nodes) {
        scope.lower(node);
    }
    std::vector<Value> outputs;
    for (const std::string& name : graph_.outputs | std::views::take(count)) {
        outputs.push_back(scope.get(name));
    }
    return outputs;
}

Program Model::program_for(std::span<const Tensor> inputs) const {
    if (inputs.size() != graph_.inputs.size()) {
        std::vector<std::string> names;
        std::ranges::transform(graph_.inputs, std::back_inserter(names), &Input::name);
        throw Error(fmt::format("it takes {} input(s) ({}), not {}", names.size(), join(names, ", "), inputs.size()));
    }
    Builder builder;
    std::vector<Value> values;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        check_input(graph_.inputs[i], inputs[i].shape);
        values.push_back(needs_values_of(i) ? builder.constant(inputs[i]) : builder.input(inputs[i].shape));
        values.back().kind = graph_.inputs[i].kind;
    }
    for (const Value& output : lower(builder, values, graph_.outputs.size())) {
        builder.output(output);
    }
    return std::move(builder).finish();
}

} // namespace lorikeet::nn
