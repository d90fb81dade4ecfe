#include "engine/render/evaluator.hpp"

#include "engine/core/stopwatch.hpp"
#include "engine/core/system/platform.hpp"
#include "engine/nn/picture/tile_grid.hpp"
#include "engine/render/masks/coverage.hpp"
#include "engine/render/network_tiles.hpp"

#include <utility>

namespace lorikeet::render {
namespace {

bool is_network(const Node& node) {
    return node.as<nn::PictureJob>() != nullptr;
}

/// Its tiles then depend on all of the picture, and are faded into each other on the host.
bool blends_tiles(const Node& node) {
    return is_network(node) && nn::overlap_rule(*node.as<nn::PictureJob>()).blends;
}

bool is_sparse(const Node& node) {
    return node.as<Blend>() != nullptr && node.as<Blend>()->is_sparse;
}

/// Samples are taken on the CPU, which gives both back ends the same statistics and leaves the bus alone, unless they
/// take real work.
bool is_light(const Plan& plan, const Rect& region) {
    constexpr double most_work = 3e9;
    return !plan.needs_vulkan() && plan.network_count() == 0 && plan.work(region) < most_work;
}

} // namespace

Evaluator::Evaluator(Executor& executor, const Request& request, Resources resources)
    : executor_(executor), request_(request), resources_(std::move(resources)), own_(platform::usable_memory() / 4, 3) {
}

std::optional<io::Picture> Evaluator::render(const io::Picture& source, const recipe::Recipe& recipe) {
    network_count_ = int(std::ranges::count_if(recipe, [&](const recipe::Step& step) {
        return step.may_run_network() && (source.sensor || !step.filter().develops);
    }));
    const std::optional<Graph> graph =
        compile(source_node(source), recipe, {request_.scale, request_.optimise, request_.full_size},
                std::bind_front(&Evaluator::measure, this));
    if (!graph) {
        return std::nullopt;
    }
    last_sample_ = {};
    add_new(executor_.account().warnings, graph->warnings);
    choose_what_to_cache(*graph);
    const Format& format = graph->output->format;
    const Rect region = request_.region.value_or(Rect::of(format.size));
    if (region.empty() || !Rect::of(format.size).contains(region)) {
        throw std::invalid_argument("the region to render is not inside the picture");
    }
    Image pixels = request_.place_result ? request_.place_result(region.size(), format.opaque)
                                         : Image(region.size(), request_.depth.value_or(source.pixels.depth()),
                                                 *(request_.allocator ? request_.allocator : heap()));
    pixels.set_opaque(format.opaque);
    // An output that is kept is made for its surface, and copied from there.
    const bool is_kept = (resources_.cache != nullptr && keeping_of(*graph->output, Use::picture) != Keeping::never &&
                          resources_.cache->has_room_for(*graph->output, region)) ||
                         (blends_tiles(*graph->output) && !pixels.is_on_host());
    output_ = graph->output->hash;
    if (!is_kept) {
        return make(graph->output, {pixels, region}, Use::picture) ? std::optional(io::Picture{pixels, format.profile})
                                                                   : std::nullopt;
    }
    const std::optional<ImagePart> kept = supply(graph->output, region, Use::picture);
    if (!kept) {
        return std::nullopt;
    }
    executor_.copy(graph->output, *kept, {pixels, region});
    return io::Picture{pixels, format.profile};
}

void Evaluator::choose_what_to_cache(const Graph& graph) {
    if (resources_.cache == nullptr) {
        return;
    }
    if (graph.reduced) {
        decided_.emplace(graph.reduced->hash, Keeping::if_cached);
    }
    const auto edited = request_.edited ? graph.step_inputs.lower_bound(*request_.edited) : graph.step_inputs.end();
    const NodePtr input = edited != graph.step_inputs.end() ? edited->second : graph.output;
    if (!request_.edited || input->as<Source>() != nullptr || keeping_of(*input, Use::picture) != Keeping::never) {
        return;
    }
    // A GPU redoes most steps sooner than it is sent their result in floats.
    const double least_work = request_.backend == Backend::gpu ? 5000 : 200;
    const Rect whole = Rect::of(input->format.size);
    const Plan plan =
        make_plan(input, [&](const Node& node) { return keeping_of(node, Use::picture) != Keeping::never; });
    if (plan.work(whole) > least_work * double(whole.area())) {
        decided_.emplace(input->hash, Keeping::if_cached);
    }
}

Measurement Evaluator::measure(const NodePtr& statistics) {
    Cache& cache = resources_.cache != nullptr ? *resources_.cache : own_;
    const Hash key = key_of(*statistics);
    const Hash latest_key = hash_of(statistics->purpose.settings, statistics->purpose.step);
    const bool is_function = statistics->as<Statistics>()->measure.index() == 0;
    Measurement measurement = cache.find_measurement(key);
    if (!measurement && request_.allows_draft && is_function) {
        if (Measurement latest = cache.find_measurement(latest_key)) {
            executor_.account().is_draft = true;
            return latest;
        }
    }
    if (!measurement && (is_function || resources_.may_run_networks)) {
        measurement = take_measurement(*statistics);
    }
    if (measurement) {
        cache.add_measurement(key, statistics, measurement);
        cache.add_measurement(latest_key, statistics, measurement);
    }
    return measurement;
}

Measurement Evaluator::take_measurement(const Node& statistics) {
    const auto& how = statistics.as<Statistics>()->measure;
    const NodePtr& input = statistics.inputs.front();
    if (const auto* const prompts = std::get_if<filters::Prompts>(&how)) {
        const auto pixels = [&] { return sample(input).value_or(Image()); };
        return std::make_shared<const nn::Tensor>(resources_.objects.select(executor_, input, pixels, *prompts));
    }
    std::vector<StepTime>& steps = executor_.account().steps;
    const std::size_t steps_before = steps.size();
    const Stopwatch watch;
    const std::optional<Image> seen = sample(input);
    if (!seen) {
        return nullptr;
    }
    if (const auto* const job = std::get_if<nn::PictureJob>(&how)) {
        ++networks_done_;
        return std::make_shared<const nn::Tensor>(executor_.look(*job, *seen).outputs.front());
    }
    const Stopwatch counting;
    const std::vector<float> numbers = std::get<0>(how)(*seen);
    // Work that has entries of its own is not counted twice.
    steps.push_back({statistics_label, (steps.size() == steps_before ? watch : counting).milliseconds()});
    return std::make_shared<const nn::Tensor>(nn::Tensor::of_reals({std::ssize(numbers)}, numbers));
}

std::optional<Image> Evaluator::sample(const NodePtr& node) {
    const Rect whole = Rect::of(node->format.size);
    if (node->as<Source>() != nullptr || is_network(*node) || is_sparse(*node)) {
        const std::optional<ImagePart> kept = supply(node, whole, Use::sample);
        decided_[node->hash] = Keeping::always;
        return kept ? std::optional(as_plain(on_host(*kept).pixels, resources_.scratch)) : std::nullopt;
    }
    Image pixels(whole.size(), node->format.depth, resources_.scratch);
    pixels.set_opaque(node->format.opaque);
    if (!make(node, {pixels, whole}, Use::sample)) {
        return std::nullopt;
    }
    last_sample_ = {node->hash, pixels};
    return pixels;
}

Hash Evaluator::key_of(const Node& node) const {
    return hash_of(node.hash, request_.backend == Backend::gpu, request_.precision.value_or(nn::Precision::automatic));
}

Evaluator::Keeping Evaluator::keeping_of(const Node& node, Use use) const {
    if (blends_tiles(node) || is_sparse(node) ||
        (use == Use::sample && (is_network(node) || node.hash == last_sample_.first))) {
        return Keeping::always;
    }
    if (const auto decided = decided_.find(node.hash); decided != decided_.end()) {
        return decided->second;
    }
    return (is_network(node) || node.is_worth_caching) && resources_.cache != nullptr ? Keeping::if_cached
                                                                                      : Keeping::never;
}

Plan Evaluator::plan_for(const NodePtr& node, const Rect& region, Use use) {
    while (true) {
        Plan plan = make_plan(
            node, [&](const Node& other) { return keeping_of(other, use) != Keeping::never; }, request_.optimise);
        if (!reconsider(plan, region, use)) {
            return plan;
        }
    }
}

bool Evaluator::reconsider(const Plan& plan, const Rect& region, Use use) {
    const auto decide = [&](const Node& node, Keeping keeping) {
        return std::exchange(decided_[node.hash], keeping) != keeping;
    };
    const std::vector<Rect> needed = plan.regions(region);
    for (std::size_t i = 0; i < plan.leaves.size(); ++i) {
        const Node& leaf = *plan.leaves[i];
        if (keeping_of(leaf, use) == Keeping::if_cached && !resources_.cache->has_room_for(leaf, needed[i])) {
            decided_[leaf.hash] = Keeping::never;
            return true;
        }
        if (use == Use::sample && is_network(leaf)) {
            decide(leaf, Keeping::always);
        }
    }
    if (plan.network_count() == 0) {
        return false;
    }
    if (plan.needs_vulkan()) {
        // The CPU would run such a plan on a software device, which is no place for a network.
        const Pass& pass =
            *std::ranges::find_if(plan.passes, [](const Pass& each) { return each.network() != nullptr; });
        return decide(pass.head == plan.passes.back().result ? *pass.head->inputs.front() : *pass.head,
                      Keeping::always);
    }
    const NodePtr repeated = NetworkTiles(plan, region, executor_.prefers_real_gpu()).repeated_network();
    return repeated && decide(*repeated, Keeping::always);
}

bool Evaluator::make(const NodePtr& node, const ImagePart& output, Use use, nn::KeptTiles* tiles) {
    if (blends_tiles(*node)) {
        const NodePtr& input = node->inputs.front();
        const std::optional<ImagePart> whole = resources_.may_run_networks
                                                   ? supply(input, Rect::of(input->format.size), Use::network_input)
                                                   : std::nullopt;
        if (whole) {
            executor_.run_blended(*node, on_host(*whole).pixels, output, tiles, progress_of(*node, 1));
        }
        return whole.has_value();
    }
    return is_sparse(*node) ? make_sparse(node, output, use) : run_plan(node, output, use);
}

bool Evaluator::make_sparse(const NodePtr& blend, const ImagePart& output, Use use) {
    // The pieces would run the networks before it again.
    const NodePtr& original = blend->inputs[1];
    if (make_plan(original, [&](const Node& node) { return keeping_of(node, use) != Keeping::never; }).network_count() >
            0 &&
        keeping_of(*original, use) == Keeping::never) {
        decided_[original->hash] = Keeping::always;
    }
    const ImagePart weights{Image(output.rect.size(), Depth::u16, resources_.scratch), output.rect};
    if (!run_plan(blend->inputs[2], weights, use)) {
        return false;
    }
    const std::vector<Rect> pieces = covered_pieces(weights, executor_.prefers_real_gpu() ? 1024 : 160);
    if (pieces != std::vector{output.rect} && !fill(original, output, use)) {
        return false;
    }
    const double outer_share = piece_share_;
    piece_share_ /= double(std::max<std::size_t>(pieces.size(), 1));
    const bool is_made = std::ranges::all_of(pieces, [&](const Rect& piece) {
        return run_plan(blend, {output.at(piece), piece}, use == Use::sample ? Use::picture : use);
    });
    piece_share_ = outer_share;
    return is_made;
}

bool Evaluator::fill(const NodePtr& node, const ImagePart& output, Use use) {
    if (keeping_of(*node, use) == Keeping::never ||
        (keeping_of(*node, use) == Keeping::if_cached && !resources_.cache->has_room_for(*node, output.rect))) {
        return make(node, output, use);
    }
    const std::optional<ImagePart> kept = supply(node, output.rect, use);
    if (kept) {
        executor_.copy(node, *kept, output);
    }
    return kept.has_value();
}

bool Evaluator::run_plan(const NodePtr& node, const ImagePart& output, Use use) {
    const Plan plan = plan_for(node, output.rect, use);
    if (plan.network_count() > 0 && !resources_.may_run_networks) {
        return false;
    }
    const std::vector<Rect> needed = plan.regions(output.rect);
    std::vector<ImagePart> leaves;
    for (const NodePtr& leaf : plan.leaves) {
        const std::optional<ImagePart> part =
            supply(leaf, needed[leaves.size()], plan.network_count() > 0 ? Use::network_input : use);
        if (!part) {
            return false;
        }
        leaves.push_back(*part);
    }
    if (use == Use::sample && is_light(plan, output.rect)) {
        std::ranges::transform(leaves, leaves.begin(), std::bind_front(&Evaluator::on_host, this));
        executor_.run_aside(plan, leaves, output);
    } else {
        executor_.run(plan, leaves, output, progress_of(*node, plan.network_count()));
    }
    return true;
}

ImagePart Evaluator::paint(const Node& painting, const Rect& needed, Use use) {
    constexpr std::int64_t most_kept_pixels = 32'000'000;
    if (resources_.cache == nullptr || needed.area() > most_kept_pixels) {
        return painted(painting, needed, resources_.scratch, request_.stop);
    }
    const Rect wanted = Surface::rounded_out(needed, Surface::cell_side, painting.format.size);
    const std::shared_ptr<Allocator> memory = use == Use::picture ? resources_.preview_memory() : heap();
    return *canvases_.emplace_back(resources_.cache->canvas(painting, wanted, *memory, request_.stop));
}

ImagePart Evaluator::on_host(const ImagePart& supplied) {
    if (supplied.pixels.is_on_host()) {
        return supplied;
    }
    if (source_on_host_.empty()) {
        source_on_host_ = executor_.download(supplied.pixels);
    }
    return ImagePart::whole(source_on_host_);
}

int Evaluator::piece_side(const Node& leaf, Use use) const {
    if (!is_network(leaf) || resources_.cache == nullptr || use == Use::network_input) {
        return 0;
    }
    // A fraction of a second's work, which is not lost if the request is stopped, and mostly of one size.
    return (executor_.prefers_real_gpu() ? 1024 : 320) * leaf.as<nn::PictureJob>()->scale();
}

std::optional<ImagePart> Evaluator::supply(const NodePtr& leaf, const Rect& needed, Use use) {
    if (const auto* const source = leaf->as<Source>()) {
        return ImagePart::whole(source->pixels);
    }
    if (leaf->as<Painting>() != nullptr) {
        return paint(*leaf, needed, use);
    }
    if (use == Use::sample && leaf->hash == last_sample_.first) {
        return ImagePart::whole(last_sample_.second);
    }
    const Format& format = leaf->format;
    const int side = piece_side(*leaf, use);
    const Rect wanted = Surface::rounded_out(needed, std::max(side, Surface::cell_side), format.size);
    const bool is_cached = resources_.cache != nullptr && resources_.cache->has_room_for(*leaf, needed);
    // What crosses the bus for every frame is worth memory that the GPU reaches, which is slow to get.
    const bool is_preview =
        is_cached && !is_network(*leaf) && Image::bytes_needed(format.size, format.depth) <= 128 * mebibyte;
    const std::shared_ptr<Surface> surface =
        (is_cached ? *resources_.cache : own_)
            .surface(key_of(*leaf), leaf, wanted, *(is_preview ? resources_.preview_memory() : heap()));
    const Size piece = side > 0 ? Size{side, side} : wanted.size();
    const double outer_share = piece_share_;
    for (int y = wanted.y; y < wanted.bottom(); y += piece.height) {
        for (int x = wanted.x; x < wanted.right(); x += piece.width) {
            const Rect part = Rect::of(piece).moved(x, y).clamped(wanted);
            const Rect missing = surface->missing(part);
            piece_share_ = outer_share * double(part.area()) / double(wanted.area());
            if (missing.empty()) {
                networks_done_ += side > 0 ? piece_share_ : 0;
                continue;
            }
            if (!make(leaf, {surface->window().at(missing), missing}, is_network(*leaf) ? Use::network_input : use,
                      &surface->tiles)) {
                return std::nullopt;
            }
            surface->mark_made(missing);
        }
    }
    piece_share_ = outer_share;
    return ImagePart{surface->window().at(wanted), wanted};
}

OnProgress Evaluator::progress_of(const Node& made, int networks) {
    if (networks == 0) {
        return network_count_ == 0 && made.hash == output_ ? request_.on_progress : nullptr;
    }
    const double weight = networks * piece_share_;
    const double before = std::min(std::exchange(networks_done_, networks_done_ + weight), network_count_ - weight);
    return [=, this](double share) { report_progress(request_.on_progress, before + share * weight, network_count_); };
}

} // namespace lorikeet::render
