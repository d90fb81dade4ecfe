#pragma once

#include "engine/render/graph/node.hpp"

namespace lorikeet::render {

/// One of a pass's per-pixel operations.
struct PixelStage {
    filters::PixelOp op;
    /// Whether the pixel is remembered before it, and whether its filters::StepInput is that, not the pass's base.
    bool remembers = false;
    bool recalls = false;
    /// Whether it gives its filters::StepInput, and nothing else, where the mask is zero.
    bool is_masked_blend = false;
};

/// One trip through the pixels: at most one area operation or network, and the per-pixel operations that follow it.
struct Pass {
    /// The filters that it works for.
    std::string name;
    /// Whether it goes on with a step that the pass before began.
    bool continues = false;
    /// The last node that it stands for, and the first if that is an area operation or a network.
    NodePtr result;
    NodePtr head;
    std::vector<PixelStage> pixel_stages;

    /// Surfaces: what it works on, and what filters::StepInput and filters::MaskValue stand for.
    std::size_t input = 0;
    std::optional<std::size_t> base;
    std::optional<std::size_t> mask;

    /// Around the area operation. Between two passes of one step, colours stay multiplied by alpha.
    bool premultiply = false;
    bool unpremultiply = false;

    [[nodiscard]] const filters::AreaOp* area() const { return head ? head->as<filters::AreaOp>() : nullptr; }
    [[nodiscard]] const nn::PictureJob* network() const { return head ? head->as<nn::PictureJob>() : nullptr; }
    [[nodiscard]] bool opaque() const { return result->format.opaque; }
    /// Of its input, and perhaps beyond the edges.
    [[nodiscard]] Rect reads(const Rect& rect) const;
    /// Rough operations for each pixel made, besides those of a network.
    [[nodiscard]] double cost() const;
};

/// The least that some work asks of a device.
struct Effort {
    /// To and from memory.
    double bytes = 0;
    /// As rough as Pass::cost().
    double operations = 0;
    double network_flops = 0;

    Effort operator+(const Effort& more) const {
        return {bytes + more.bytes, operations + more.operations, network_flops + more.network_flops};
    }
};

/// How a node is made from its leaves, ready for either back end. Its surfaces are the leaves, and then the result of
/// each pass. It has at least one pass, and the last makes the node.
struct Plan {
    std::vector<NodePtr> leaves;
    std::vector<Pass> passes;

    [[nodiscard]] std::size_t surface_count() const { return leaves.size() + passes.size(); }
    /// The surface that a pass writes.
    [[nodiscard]] std::size_t target_of(std::size_t pass) const { return leaves.size() + pass; }
    [[nodiscard]] const Format& format_of(std::size_t surface) const;
    /// Between passes, pixels are floats.
    [[nodiscard]] Depth depth_of(std::size_t surface, Depth output) const;
    /// The last pass that reads a surface; for the output, the number of passes.
    [[nodiscard]] std::size_t last_reader(std::size_t surface) const;

    /// Whether some operation exists only as a shader.
    [[nodiscard]] bool needs_vulkan() const;
    [[nodiscard]] int network_count() const;

    /// The part of each surface that is needed for `output`, found by going backwards through the passes.
    [[nodiscard]] std::vector<Rect> regions(const Rect& output) const;
    /// Rough operations to render `output`, margins included and networks not.
    [[nodiscard]] double work(const Rect& output) const;
    /// Of each pass. `stays_in_cache` says that what one hands to the next never reaches memory.
    [[nodiscard]] std::vector<Effort> efforts(const Rect& output, Depth depth, bool stays_in_cache) const;
    /// The pixels of the largest surface that is neither a leaf nor the output.
    [[nodiscard]] std::int64_t largest_intermediate(const Rect& output) const;
};

/// The leaves are the sources and paintings, and the first nodes below `root` that `is_given`. Without `fuse`, no pass
/// serves two steps.
Plan make_plan(const NodePtr& root, const std::function<bool(const Node&)>& is_given = {}, bool fuse = true);

} // namespace lorikeet::render
