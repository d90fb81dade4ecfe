#include "engine/render/graph/stretch.hpp"

#include "engine/filters/masks/kinds.hpp"
#include "engine/render/graph/geometry.hpp"

#include <fmt/format.h>

#include <bit>

namespace lorikeet::render {
using filters::Interpolation;
using recipe::Step;
namespace {

/// The reduction to a scale belongs to no step.
constexpr int reduction_step = -1;

/// A step, with all about its input that does not depend on the scale.
struct StepStage {
    const Step* step = nullptr;
    Purpose purpose;
    Size full_size;
    io::Profile profile;
    filters::TableData statistics;
    const io::Sensor* sensor = nullptr;
    bool is_mask = false;

    [[nodiscard]] io::Profile output_profile() const {
        const auto change = step->filter().output_profile;
        return change != nullptr ? change(step->settings(), step->attachment().get()) : profile;
    }

    NodePtr operator()(std::span<const View> before, double scale) const {
        const auto& [input, placement] = before.back();
        const Size size = input->format.size;
        const Size full_output = output_size(*step, full_size);
        const filters::Context context{{{step->settings()}, placement},
                                       size,
                                       full_output.scaled(scale),
                                       scale,
                                       full_size,
                                       input->format.opaque,
                                       is_mask,
                                       profile,
                                       statistics,
                                       step->attachment(),
                                       sensor};
        filters::Operations operations = step->filter().build(context);
        const bool mixes_neighbours =
            !operations.empty() && std::holds_alternative<filters::AreaOp>(operations.front());
        std::optional<PointMap> map;
        if (step->filter().point_map != nullptr) {
            map = PointMap::stretch(size, full_size)
                      .then(point_map(*step, full_size))
                      .then(PointMap::stretch(full_output, context.output_size));
        }
        Purpose scaled = purpose;
        scaled.settings = hash_of(purpose.settings, scale);
        return with_profile(
            mixed(apply(input, std::move(operations), scaled, map), input, {step->mix(), mixes_neighbours}, scaled),
            output_profile());
    }
};

} // namespace

Purpose purpose_of(const Step& step, int index, const Format& input) {
    Hash hash = hash_of(step.filter().name, std::bit_cast<std::uintptr_t>(step.attachment().get()), input.size,
                        input.profile.icc());
    const auto add = [&]<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, std::vector<double>>) {
            hash = hash_of(hash, bytes_in(value));
        } else {
            hash = hash_of(hash, value);
        }
    };
    for (const auto& [name, value] : step.settings().all()) {
        if (name != "mix") {
            std::visit(add, value);
        }
    }
    return {std::string(step.filter().name), index, hash, step.attachment()};
}

NodePtr mixed(const NodePtr& result, const NodePtr& original, const Blend& blend, const Purpose& purpose) {
    return blend.amount == 1 || result == original ? result : blend_node(result, original, nullptr, blend, purpose);
}

Stretch::Stretch(NodePtr start, const filters::Placement& placement, std::optional<Size> full_size)
    : start_(std::move(start)), full_(start_->format) {
    full_.size = full_size.value_or(full_.size);
    shapes_.push_back({full_.size, placement});
}

void Stretch::add(const Step& step, const Purpose& purpose, const filters::TableData& statistics,
                  const io::Sensor* sensor) {
    const StepStage stage{&step, purpose, full_.size, full_.profile, statistics, sensor, is_mask_};
    is_mask_ = is_mask_ || &step.filter() == &filters::plain_grey_filter();
    shapes_.push_back({output_size(step, full_.size), placement_after(step, full_.size, placement())});
    stages_.emplace_back(stage);
    full_.size = shapes_.back().size;
    full_.profile = stage.output_profile();
}

void Stretch::add(Stage stage) {
    stages_.push_back(std::move(stage));
    shapes_.push_back(shapes_.back());
}

const std::vector<View>& Stretch::views_at(double scale, Interpolation reduction) {
    std::vector<View>& views = by_scale_[{scale, scale < 1 ? reduction : Interpolation::linear}];
    while (views.size() < shapes_.size()) {
        const Shape& full = shapes_[views.size()];
        const bool is_small = reduced_start_ && full.size.scaled(scale).width <= reduced_start_->format.size.width;
        const NodePtr& start = is_small ? reduced_start_ : start_;
        const NodePtr node = views.empty()
                                 ? apply(start, filters::resize(start->format.size, full.size.scaled(scale), reduction),
                                         {"preview", reduction_step, hash_of(reduction, scale)})
                                 : stages_[views.size() - 1](views, scale);
        views.push_back({node, full.placement.then(PointMap::stretch(full.size, node->format.size))});
    }
    return views;
}

const std::vector<View>& Stretch::samples(double most_pixels) {
    const double scale =
        std::min(double((reduced_start_ ? reduced_start_ : start_)->format.size.width) / shapes_.front().size.width,
                 std::sqrt(most_pixels / double(full_.size.area())));
    return views_at(scale, Interpolation::nearest);
}

NodePtr squeezed_for_network(const NodePtr& picture, Size size, int step) {
    const std::array steps{
        Step::parse(fmt::format("resize:width={},height={},keep-aspect=false,method=linear", size.width, size.height)),
        Step::parse("convert-profile")};
    Stretch stretch(picture, {picture->format.size});
    for (const Step& each : steps) {
        stretch.add(each, purpose_of(each, step, stretch.full_format()), nullptr);
    }
    return stretch.views_at(1).back().picture;
}

} // namespace lorikeet::render
