#pragma once

#include "engine/core/image/point_map.hpp"
#include "engine/filters/masks/selection.hpp"
#include "engine/filters/masks/stroke.hpp"

#include <variant>

namespace lorikeet::render {

struct Format {
    Size size;
    /// The narrowest that holds the pixels exactly.
    Depth depth = Depth::f32;
    /// Whether it has three channels that count, or four. A mask has one, which is stored as grey.
    bool opaque = true;
    io::Profile profile;
};

/// Pixels from outside. Those of a stream are given strip by strip instead.
struct Source {
    Image pixels;
    std::shared_ptr<const io::Sensor> sensor;
    std::shared_ptr<const io::Optics> optics;
};

/// Its inputs are a result, the original, and perhaps a mask.
struct Blend {
    double amount = 1;
    /// Whether each side counts by how opaque it is.
    bool weighs_alpha = false;
    /// Whether the result is so costly that it is made only where the mask is not zero.
    bool is_sparse = false;
};

/// The strokes of a brush. The host paints as much of them as is asked for, so like a source it is always a leaf.
struct Painting {
    std::vector<filters::Stroke> strokes;
    filters::Placement placement;
};

/// Makes numbers, not pixels, from the whole of its input: by a function, by showing it to a network, or by asking
/// Segment Anything for an object in it.
struct Statistics {
    std::variant<std::function<std::vector<float>(const Image&)>, nn::PictureJob, filters::Prompts> measure;
};

/// The step that a node works for.
struct Purpose {
    std::string name;
    /// Differs from step to step, and is no part of any hash.
    int step = 0;
    /// Of all that decides what the step's operations do, besides their inputs.
    Hash settings = 0;
    /// Files count by their address, which therefore must not be reused while a hash is.
    std::shared_ptr<const filters::Attachment> attachment;
};

struct Node;
using NodePtr = std::shared_ptr<const Node>;

/// A picture that can be asked for: an operation, and what it is applied to. It never changes. Nodes with equal hashes
/// make equal pixels.
struct Node {
    std::variant<Source, Painting, filters::PixelOp, filters::AreaOp, nn::PictureJob, Blend, Statistics> operation;
    /// The first is what it works on. A per-pixel operation's second is its filters::StepInput.
    std::vector<NodePtr> inputs;
    Format format;
    /// From the first input.
    PointMap map;
    Purpose purpose;
    Hash hash = 0;
    /// Whether a preview should keep it, as it is costly and no step changes it.
    bool is_worth_caching = false;

    template <class Operation>
    [[nodiscard]] const Operation* as() const {
        return std::get_if<Operation>(&operation);
    }
    [[nodiscard]] bool is_per_pixel() const { return as<filters::PixelOp>() != nullptr || as<Blend>() != nullptr; }
    [[nodiscard]] bool is_leaf() const { return inputs.empty(); }
    /// From the source to this node. Its backwards() leads from here to the source.
    [[nodiscard]] PointMap map_from_source() const;
};

NodePtr source_node(const io::Picture& picture);
NodePtr source_node(Format of_stream, Source about = {});

/// A node for each operation, in a row; `source` itself if there are none. `map` is for an operation that does not just
/// stretch its input.
NodePtr apply(const NodePtr& source, filters::Operations operations, const Purpose& purpose,
              const std::optional<PointMap>& map = {});

NodePtr painting_node(Painting painting, Size size, const Purpose& purpose);

/// `other` is the operation's filters::StepInput.
NodePtr pixel_node(const NodePtr& input, const NodePtr& other, filters::PixelOp op, const Purpose& purpose);

NodePtr network_node(const NodePtr& input, nn::PictureJob job, const Purpose& purpose);

/// `mask` may be null. All must have one size.
NodePtr blend_node(const NodePtr& result, const NodePtr& original, const NodePtr& mask, Blend blend,
                   const Purpose& purpose);

NodePtr statistics_node(const NodePtr& sample, Statistics statistics, const Purpose& purpose);

NodePtr worth_caching(const NodePtr& node);

/// The same pixels, with another meaning.
NodePtr with_profile(const NodePtr& node, const io::Profile& profile);

} // namespace lorikeet::render
