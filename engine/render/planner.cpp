#include "engine/filters/compositing/blend.hpp"
#include "engine/render/plan.hpp"

#include <set>
#include <unordered_map>
#include <utility>

namespace lorikeet::render {
namespace {

/// Packs the nodes between a root and its leaves into passes.
class Planner {
public:
    Planner(const NodePtr& root, const std::function<bool(const Node&)>& is_given, bool fuse) : fuse_(fuse) {
        find_leaves(root, [&](const Node& node) {
            return node.is_leaf() || (node.hash != root->hash && is_given && is_given(node));
        });
        find_recalls();
        surface_of(root);
        if (plan_.passes.empty()) {
            plan_.passes.push_back({.name = "copy", .result = root});
        }
    }

    Plan finish() && { return std::move(plan_); }

private:
    /// Also counts each node's readers.
    void find_leaves(const NodePtr& node, const std::function<bool(const Node&)>& is_leaf) {
        if (readers_[node->hash]++ > 0) {
            return;
        }
        if (is_leaf(*node)) {
            surfaces_[node->hash] = plan_.leaves.size();
            plan_.leaves.push_back(node);
            return;
        }
        inner_.push_back(node.get());
        for (const NodePtr& input : node->inputs) {
            find_leaves(input, is_leaf);
        }
    }

    [[nodiscard]] bool is_private(const Node& node) const {
        return !surfaces_.contains(node.hash) && readers_.at(node.hash) == 1;
    }

    /// In blend(f(x), x) with f per pixel, x needs no surface: it is remembered while f runs.
    void find_recalls() {
        for (const Node* const node : inner_) {
            if (node->inputs.size() < 2) {
                continue;
            }
            const Hash original = node->inputs[1]->hash;
            const Node* first = node;
            const auto is_between = [&](const Node& next) {
                return next.hash != original && next.is_per_pixel() && next.inputs.size() == 1 && is_private(next) &&
                       next.purpose.step == node->purpose.step;
            };
            while (is_between(*first->inputs.front())) {
                first = first->inputs.front().get();
            }
            if (first->inputs.front()->hash == original) {
                remembering_.insert(first->hash);
                recalling_.insert(node->hash);
            }
        }
        for (const Node* const node : inner_) {
            if (recalling_.contains(node->hash)) {
                --readers_[node->inputs[1]->hash];
            }
        }
    }

    /// A pass has one base and one mask. Returns false, and changes nothing, if the node needs others.
    bool claim_sides(const Node& node, std::array<NodePtr, 2>& sides) const {
        std::array<NodePtr, 2> claimed = sides;
        for (std::size_t i = recalling_.contains(node.hash) ? 2 : 1; i < node.inputs.size(); ++i) {
            NodePtr& side = claimed.at(i - 1);
            if (side && side->hash != node.inputs[i]->hash) {
                return false;
            }
            side = node.inputs[i];
        }
        sides = claimed;
        return true;
    }

    std::size_t surface_of(const NodePtr& node) {
        if (const auto known = surfaces_.find(node->hash); known != surfaces_.end()) {
            return known->second;
        }
        std::vector<NodePtr> fused{node}; // The last first.
        std::array<NodePtr, 2> sides;
        claim_sides(*node, sides);
        while (fused.back()->is_per_pixel()) {
            const NodePtr& next = fused.back()->inputs.front();
            // A pass whose result is opaque carries no alpha.
            if (!is_private(*next) || (node->format.opaque && !next->format.opaque) ||
                (!fuse_ && next->purpose.step != node->purpose.step) || !claim_sides(*next, sides)) {
                break;
            }
            fused.push_back(next);
        }
        std::ranges::reverse(fused);
        Pass pass{.result = node, .input = surface_of(fused.front()->inputs.front())};
        pass.base = sides[0] ? std::optional(surface_of(sides[0])) : std::nullopt;
        pass.mask = sides[1] ? std::optional(surface_of(sides[1])) : std::nullopt;
        fill(pass, fused);
        plan_.passes.push_back(std::move(pass));
        return surfaces_[node->hash] = plan_.surface_count() - 1;
    }

    void fill(Pass& pass, std::span<const NodePtr> nodes) {
        int step = nodes.front()->purpose.step;
        pass.name = nodes.front()->purpose.name;
        pass.continues = !plan_.passes.empty() && plan_.passes.back().result->purpose.step == step;
        for (const NodePtr& node : nodes) {
            if (std::exchange(step, node->purpose.step) != node->purpose.step) {
                pass.name.append(" + ").append(node->purpose.name);
            }
            if (!node->is_per_pixel()) {
                set_head(pass, node);
                continue;
            }
            const auto* const blend = node->as<Blend>();
            pass.pixel_stages.push_back(
                {blend != nullptr ? filters::blend(blend->amount, node->inputs.size() > 2, blend->weighs_alpha)
                                  : *node->as<filters::PixelOp>(),
                 remembering_.contains(node->hash), recalling_.contains(node->hash),
                 blend != nullptr && node->inputs.size() > 2 && !blend->weighs_alpha});
        }
    }

    void set_head(Pass& pass, const NodePtr& node) {
        pass.head = node;
        if (pass.area() == nullptr || !pass.area()->weighs_alpha) {
            return;
        }
        const Node& input = *node->inputs.front();
        pass.premultiply = !input.format.opaque;
        pass.unpremultiply = !node->format.opaque;
        if (pass.input < plan_.leaves.size() || readers_.at(input.hash) > 1 ||
            input.purpose.step != node->purpose.step) {
            return;
        }
        if (Pass& before = plan_.passes[pass.input - plan_.leaves.size()];
            before.unpremultiply && before.pixel_stages.empty()) {
            before.unpremultiply = pass.premultiply = false;
        }
    }

    bool fuse_;
    Plan plan_;
    std::vector<const Node*> inner_;
    std::unordered_map<Hash, int> readers_;
    std::unordered_map<Hash, std::size_t> surfaces_;
    std::set<Hash> remembering_;
    std::set<Hash> recalling_;
};

} // namespace

Plan make_plan(const NodePtr& root, const std::function<bool(const Node&)>& is_given, bool fuse) {
    return Planner(root, is_given, fuse).finish();
}

} // namespace lorikeet::render
