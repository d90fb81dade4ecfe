#pragma once

#include "engine/core/error.hpp"
#include "engine/recipe/step.hpp"
#include "engine/render/graph/node.hpp"

namespace lorikeet::render {

/// What a statistics node found.
using Measurement = std::shared_ptr<const nn::Tensor>;

/// Evaluates a statistics node. Null if that cannot be done now.
using Measure = std::function<Measurement(const NodePtr&)>;

/// A recipe at one scale.
struct Graph {
    NodePtr output;
    /// Where the picture is reduced to the scale, which is after the last network. Null at full size.
    NodePtr reduced;
    /// The input of each step after that, by its place in the recipe.
    std::map<std::size_t, NodePtr> step_inputs;
    Warnings warnings;
};

struct CompileOptions {
    double scale = 1;
    /// Without this even a neutral step gets nodes.
    bool optimise = true;
    /// As in Request.
    std::optional<Size> full_size;
};

/// A step's operations depend on its statistics, so those are measured on the way; if one is missing, so is the graph.
/// Throws an Error if a step does not fit its input.
std::optional<Graph> compile(const NodePtr& source, const recipe::Recipe& recipe, const CompileOptions& options,
                             const Measure& measure);

} // namespace lorikeet::render
