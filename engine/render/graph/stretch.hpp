#pragma once

#include "engine/filters/separable/separable.hpp"
#include "engine/recipe/step.hpp"
#include "engine/render/graph/node.hpp"

namespace lorikeet::render {

/// A picture at one scale, and where the original lies in it.
struct View {
    NodePtr picture;
    filters::Placement placement;
};

/// Leaves out `mix`, which is the blend's, so that changing it runs nothing else again.
Purpose purpose_of(const recipe::Step& step, int index, const Format& input);

/// `result` itself if it is all that is used.
NodePtr mixed(const NodePtr& result, const NodePtr& original, const Blend& blend, const Purpose& purpose);

/// The steps since the source or the last network. Unlike networks, they can run at any scale.
class Stretch {
public:
    /// Makes a node from all that are before it, at their scale.
    using Stage = std::function<NodePtr(std::span<const View> before, double scale)>;

    /// `full_size` is as in Request.
    Stretch(NodePtr start, const filters::Placement& placement, std::optional<Size> full_size = {});

    /// For scales up to its own, `reduced` stands in for the start, which is costly. Samples never come from that.
    void offer_reduced_start(NodePtr reduced) { reduced_start_ = std::move(reduced); }

    // Of its result, at full size.
    [[nodiscard]] const Format& full_format() const { return full_; }
    [[nodiscard]] const filters::Placement& placement() const { return shapes_.back().placement; }
    /// Where its result is among views_at().
    [[nodiscard]] std::size_t end() const { return stages_.size(); }

    /// The step is no network, and must outlive this.
    void add(const recipe::Step& step, const Purpose& purpose, const filters::TableData& statistics,
             const io::Sensor* sensor = nullptr);
    /// For what keeps the picture's shape.
    void add(Stage stage);

    /// The start at that scale, then the result of each stage. Each node is made once, however often this is called.
    const std::vector<View>& views_at(double scale, filters::Interpolation reduction = filters::Interpolation::linear);
    /// The same, with at most so many pixels in the result. They are picked rather than averaged, which keeps the
    /// spread of values that statistics are about.
    const std::vector<View>& samples(double most_pixels = 1 << 20);

private:
    struct Shape {
        Size size;
        filters::Placement placement;
    };

    NodePtr start_;
    NodePtr reduced_start_;
    Format full_;
    bool is_mask_ = false;
    std::vector<Stage> stages_;
    /// At full size, of the start and then of each stage.
    std::vector<Shape> shapes_;
    std::map<std::pair<double, filters::Interpolation>, std::vector<View>> by_scale_;
};

/// The picture squeezed to a size, in sRGB, which is what networks learn from.
NodePtr squeezed_for_network(const NodePtr& picture, Size size, int step);

} // namespace lorikeet::render
