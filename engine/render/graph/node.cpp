#include "engine/render/graph/node.hpp"

#include <algorithm>
#include <bit>

namespace lorikeet::render {
namespace {

/// `detail` tells apart the nodes that one step makes of the same inputs.
NodePtr finish(Node node, Hash detail) {
    node.hash = hash_of(node.operation.index(), detail, node.purpose.settings, node.format.size);
    for (const NodePtr& input : node.inputs) {
        node.hash = hash_of(node.hash, input->hash);
    }
    return std::make_shared<const Node>(std::move(node));
}

Format in_floats(const NodePtr& input) {
    return {input->format.size, Depth::f32, input->format.opaque, input->format.profile};
}

NodePtr area_node(const NodePtr& input, filters::AreaOp op, const Purpose& purpose,
                  const std::optional<PointMap>& map) {
    const Format& given = input->format;
    const Format format{op.size, op.only_moves ? given.depth : Depth::f32, given.opaque && !op.adds_transparency,
                        given.profile};
    const Hash shader = hash_of(op.gpu.source);
    return finish({std::move(op), {input}, format, map.value_or(PointMap::stretch(given.size, format.size)), purpose},
                  shader);
}

} // namespace

PointMap Node::map_from_source() const {
    PointMap whole;
    for (const Node* node = this; !node->inputs.empty(); node = node->inputs.front().get()) {
        whole = node->map.then(whole);
    }
    return whole;
}

NodePtr source_node(const io::Picture& picture) {
    const Image& pixels = picture.pixels;
    // The node keeps the pixels alive, so their address tells them from any others.
    return finish({.operation = Source{pixels, picture.sensor, picture.optics},
                   .format = {pixels.size(), pixels.depth(), pixels.opaque(), picture.profile}},
                  hash_of(std::bit_cast<std::uintptr_t>(&pixels.block()), pixels.offset(), pixels.opaque()));
}

NodePtr source_node(Format of_stream, Source about) {
    return finish({.operation = std::move(about), .format = std::move(of_stream)}, 0);
}

NodePtr painting_node(Painting painting, Size size, const Purpose& purpose) {
    std::vector<Hash> strokes(painting.strokes.size());
    std::ranges::transform(painting.strokes, strokes.begin(), &filters::Stroke::hash);
    const Hash all = hash_of(bytes_in(strokes), painting.placement.hash());
    return finish({.operation = std::move(painting), .format = {size, Depth::u8}, .purpose = purpose}, all);
}

NodePtr pixel_node(const NodePtr& input, const NodePtr& other, filters::PixelOp op, const Purpose& purpose) {
    Node node{.inputs = {input}, .format = in_floats(input), .purpose = purpose};
    if (std::ranges::any_of(op.arguments, [](const filters::Argument& argument) {
            return std::holds_alternative<filters::StepInput>(argument);
        })) {
        node.inputs.push_back(other);
    }
    node.format.opaque = op.makes_opaque || (node.format.opaque && !op.adds_transparency);
    const Hash function = hash_of(op.function);
    node.operation = std::move(op);
    return finish(std::move(node), function);
}

NodePtr apply(const NodePtr& source, filters::Operations operations, const Purpose& purpose,
              const std::optional<PointMap>& map) {
    NodePtr last = source;
    for (filters::Operation& operation : operations) {
        if (auto* const area = std::get_if<filters::AreaOp>(&operation)) {
            last = area_node(last, std::move(*area), purpose, map);
        } else {
            last = pixel_node(last, source, std::get<filters::PixelOp>(std::move(operation)), purpose);
        }
    }
    return last;
}

NodePtr network_node(const NodePtr& input, nn::PictureJob job, const Purpose& purpose) {
    Format format = in_floats(input);
    format.size = format.size.scaled(job.scale());
    format.opaque = format.opaque && !job.makes_alpha();
    const Hash numbers = hash_of(bytes_in(job.numbers));
    return finish({std::move(job), {input}, format, PointMap::stretch(input->format.size, format.size), purpose},
                  numbers);
}

NodePtr blend_node(const NodePtr& result, const NodePtr& original, const NodePtr& mask, Blend blend,
                   const Purpose& purpose) {
    Node node{.operation = blend, .inputs = {result, original}, .format = in_floats(result), .purpose = purpose};
    node.format.opaque = result->format.opaque && original->format.opaque;
    if (mask) {
        node.inputs.push_back(mask);
    }
    return finish(std::move(node), hash_of(blend.amount, blend.weighs_alpha));
}

NodePtr statistics_node(const NodePtr& sample, Statistics statistics, const Purpose& purpose) {
    return finish({.operation = std::move(statistics), .inputs = {sample}, .purpose = purpose}, 0);
}

NodePtr worth_caching(const NodePtr& node) {
    Node marked = *node;
    marked.is_worth_caching = true;
    return std::make_shared<const Node>(std::move(marked));
}

NodePtr with_profile(const NodePtr& node, const io::Profile& profile) {
    if (node->format.profile == profile) {
        return node;
    }
    Node tagged = *node;
    tagged.format.profile = profile;
    return std::make_shared<const Node>(std::move(tagged));
}

} // namespace lorikeet::render
