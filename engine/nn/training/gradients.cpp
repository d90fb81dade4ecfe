#include "engine/nn/training/gradients.hpp"

#include "engine/nn/training/layer_gradients.hpp"

#include <algorithm>
#include <ranges>
#include <set>

namespace lorikeet::nn {
namespace {

/// The gradient for each buffer so far. Layers read a buffer through any views, so theirs have to be brought to one.
class Sums {
public:
    explicit Sums(Builder& builder) : b_(builder) {}

    /// `gradient` has the shape of `view`.
    void add(View view, Value gradient) {
        std::vector<std::size_t> repeated;
        for (std::size_t axis = 0; axis < view.rank(); ++axis) {
            if (view.strides[axis] == 0) {
                repeated.push_back(axis);
                view.shape[axis] = 1;
            }
        }
        gradient = b_.reduce(Combine::sum, gradient, repeated);
        if (!covers_buffer(view)) {
            const View whole = all_of(view.buffer);
            gradient = seen_as({view, gradient}, whole);
            view = whole;
        }
        const auto [sum, is_first] = sums_.try_emplace(view.buffer, Sum{view, gradient});
        if (!is_first) {
            sum->second.gradient = b_.map(Op::add, {sum->second.gradient, seen_as({view, gradient}, sum->second.view)});
        }
    }

    /// Nothing if the loss does not depend on it.
    std::optional<Value> of(const View& view) {
        const auto sum = sums_.find(view.buffer);
        return sum != sums_.end() ? std::optional(seen_as(sum->second, view)) : std::nullopt;
    }

private:
    struct Sum {
        View view;
        Value gradient;
    };

    [[nodiscard]] View all_of(std::size_t buffer) const {
        View whole{.buffer = buffer, .shape = Shape(1, b_.draft().buffers[buffer].count)};
        whole.strides = dense_strides(whole.shape, row_major(1));
        return whole;
    }

    [[nodiscard]] bool covers_buffer(const View& view) const {
        return view.count() == b_.draft().buffers[view.buffer].count;
    }

    /// Once the gradient lies in its buffer as the values do in theirs, one view serves for both.
    Value seen_as(const Sum& sum, View wanted) {
        if (wanted == sum.view) {
            return sum.gradient;
        }
        const bool lies_alike = covers_buffer(sum.view) && sum.gradient.strides == sum.view.strides &&
                                sum.gradient.offset == sum.view.offset;
        wanted.buffer = lies_alike ? sum.gradient.buffer : b_.scatter(sum.gradient, sum.view).buffer;
        return {wanted};
    }

    Builder& b_;
    std::map<std::size_t, Sum> sums_;
};

} // namespace

std::vector<Value> add_gradients(Builder& builder, const Value& result, const Value& gradient,
                                 std::span<const Value> wanted) {
    const std::vector<Layer> forward = builder.draft().layers;
    std::set<std::size_t> dependent;
    for (const Value& value : wanted) {
        dependent.insert(value.buffer);
    }
    const auto depends = [&](const View* view) { return dependent.contains(view->buffer); };
    for (const Layer& layer : forward) {
        if (std::ranges::any_of(layer.reads(), depends)) {
            dependent.insert(layer.target.buffer);
        }
    }

    Sums sums(builder);
    sums.add(result, gradient);
    for (const Layer& layer : forward | std::views::reverse) {
        builder.set_name("back through " + layer.label());
        const std::optional<Value> after = depends(&layer.target) ? sums.of(layer.target) : std::nullopt;
        for (const Share& share : after ? shares_of(builder, layer, *after) : std::vector<Share>()) {
            if (depends(&share.view)) {
                sums.add(share.view, share.make());
            }
        }
    }
    std::vector<Value> gradients;
    for (const Value& value : wanted) {
        gradients.push_back(sums.of(value).value_or(Value{broadcast(builder.scalar(0), value.shape)}));
    }
    return gradients;
}

} // namespace lorikeet::nn
