#include "engine/render/demand.hpp"

#include "engine/io/sensor.hpp"
#include "engine/nn/picture/tile_grid.hpp"
#include "engine/render/cpu/backend.hpp"
#include "engine/render/graph/compile.hpp"
#include "engine/render/network_tiles.hpp"

namespace lorikeet::render {

Demand demand_of(const recipe::Recipe& recipe, Size source, Depth depth, bool is_raw) {
    std::map<Hash, std::size_t> on_host;
    bool measures = false;
    bool measures_by_network = false;
    const auto keep = [&](const Node& node) {
        on_host[node.hash] =
            node.as<Source>() != nullptr ? 0 : Image::bytes_needed(node.format.size, node.format.depth);
    };
    // A plan's shape does not depend on what is measured, so one black pixel stands in for each sample.
    const auto pretend = [&](const NodePtr& statistics) {
        const Node* below = statistics->inputs.front().get();
        keep(*below);
        while (!below->inputs.empty() && below->as<nn::PictureJob>() == nullptr) {
            below = below->inputs.front().get();
        }
        keep(*below);
        const Image black({1, 1}, Depth::u8);
        std::fill_n(black.row<std::uint8_t>(0), 4, 0);
        const auto* const function = std::get_if<0>(&statistics->as<Statistics>()->measure);
        measures = true;
        measures_by_network = measures_by_network || function == nullptr;
        const std::vector<float> numbers = function != nullptr ? (*function)(black) : std::vector<float>(1);
        return std::make_shared<const nn::Tensor>(nn::Tensor::of_reals({1, 1, 1, std::ssize(numbers)}, numbers));
    };
    const Graph graph =
        compile(source_node(Format{source, depth}, {.sensor = is_raw ? std::make_shared<const io::Sensor>(
                                                                           io::Sensor{io::Sensor::Layout::bayer})
                                                                     : nullptr}),
                recipe, {}, pretend)
            .value_or(Graph());
    const Rect whole = Rect::of(graph.output->format.size);
    const Plan plan = make_plan(graph.output);
    // A network's arithmetic is dense, and so goes about five times as fast as a filter's.
    constexpr double work_for_a_flop = 0.2;
    double work = plan.work(whole);
    for (const NodePtr& leaf : plan.leaves) {
        keep(*leaf);
    }
    for (const Pass& pass : plan.passes) {
        if (const auto* const blend = pass.result->as<Blend>(); blend != nullptr && blend->is_sparse) {
            keep(*pass.result);
        }
        if (pass.network() == nullptr) {
            continue;
        }
        work += work_for_a_flop * pass.network()->signature().flops_per_pixel *
                double(plan.format_of(pass.input).size.area());
        if (nn::overlap_rule(*pass.network()).blends) {
            keep(*pass.head);
            keep(*pass.head->inputs.front());
        }
    }
    if (const NodePtr repeated = NetworkTiles(plan, whole, false).repeated_network()) {
        keep(*repeated);
    }
    // A pass reads one tile while it writes another.
    std::size_t bytes =
        2 * bytes_per_pixel(Depth::f32) * std::size_t(std::min(plan.largest_intermediate(whole), shared_tile_pixels));
    for (const auto& [hash, size] : on_host) {
        bytes += size;
    }
    const auto ignores_alpha = [](const Pass& pass) {
        return !pass.head || (pass.area() != nullptr && pass.area()->only_moves);
    };
    return {bytes, work, plan.needs_vulkan(), measures_by_network || plan.network_count() > 0,
            measures || !std::ranges::all_of(plan.passes, ignores_alpha)};
}

} // namespace lorikeet::render
