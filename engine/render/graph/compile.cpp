#include "engine/render/graph/compile.hpp"

#include "engine/filters/compositing/blend.hpp"
#include "engine/filters/networks/network_mask.hpp"
#include "engine/recipe/development.hpp"
#include "engine/render/graph/development.hpp"
#include "engine/render/graph/geometry.hpp"
#include "engine/render/graph/mask_nodes.hpp"

namespace lorikeet::render {
using filters::Interpolation;
using recipe::Step;
namespace {

NodePtr filtered_by_network(const NodePtr& input, const nn::PictureJob& job, double mix, const Purpose& purpose) {
    NodePtr made = network_node(input, job, purpose);
    if (mix == 1) {
        return made;
    }
    filters::Operations enlarging = filters::resize(input->format.size, made->format.size, Interpolation::cubic);
    for (filters::Operation& operation : enlarging) {
        std::get<filters::AreaOp>(operation).weighs_alpha = false; // As the network itself does not.
    }
    return mixed(made, apply(input, std::move(enlarging), purpose), {mix}, purpose);
}

/// Null if the mask is missing.
NodePtr masked_by_network(const NodePtr& input, const nn::PictureJob& job, double mix, const Purpose& purpose,
                          const Measure& measure) {
    const Measurement seen = measure(
        statistics_node(squeezed_for_network(input, job.view_size(input->format.size), purpose.step), {job}, purpose));
    if (!seen) {
        return nullptr;
    }
    const NodePtr mask = apply(input, {filters::stretched_mask(job, *seen, input->format.size)}, purpose);
    const NodePtr result = job.meaning == nn::Meaning::mask
                               ? blend_node(input, apply(input, {filters::transparent()}, purpose), mask, {}, purpose)
                               : mask;
    return mixed(result, input, {mix}, purpose);
}

/// The steps at the start of `steps` that one mask blends as one; or the first alone, if it has no mask.
std::span<const Step> first_group(std::span<const Step> steps) {
    const auto end = std::ranges::find_if(steps.subspan(1), [&](const Step& step) {
        return !step.masking().is_grouped || step.masking().name != steps.front().masking().name;
    });
    return {steps.begin(), end};
}

/// Takes a recipe's steps into stretches. Its functions return false if statistics are missing.
class Compiler {
public:
    Compiler(const NodePtr& source, const recipe::Recipe& recipe, const CompileOptions& options, const Measure& measure)
        : source_(source), recipe_(recipe), options_(options), measure_(measure),
          stretch_(
              source,
              {.original = options.full_size.value_or(source->format.size), .optics = source->as<Source>()->optics},
              options.full_size) {}

    bool add_all() {
        if (const Step* const step = source_->as<Source>()->sensor ? recipe::development_of(recipe_) : nullptr) {
            std::optional<Stretch> photo = developed(source_, *step, index_of(*step), measure_);
            if (!photo) {
                return false;
            }
            stretch_ = std::move(*photo);
            inputs_[std::size_t(index_of(*step))] = 0;
        }
        for (std::span<const Step> rest = recipe_; !rest.empty();) {
            const std::span<const Step> group = first_group(rest);
            if (!(group.front().masking().name.empty() ? add_steps(group) : add_masked(group))) {
                return false;
            }
            rest = rest.subspan(group.size());
        }
        return true;
    }

    Graph graph() {
        const std::vector<View>& views = stretch_.views_at(options_.scale);
        Graph graph{views.back().picture, options_.scale < 1 ? views.front().picture : nullptr};
        graph.warnings = warnings_;
        for (const auto& [step, view] : inputs_) {
            graph.step_inputs[step] = views[view].picture;
        }
        return graph;
    }

private:
    [[nodiscard]] int index_of(const Step& step) const { return int(&step - recipe_.data()); }
    [[nodiscard]] bool counts(const Step& step) const {
        return !step.filter().develops && (options_.optimise ? step.has_effect() : step.enabled);
    }

    bool add_steps(std::span<const Step> steps) {
        const std::size_t input = stretch_.end();
        bool is_cut = false;
        return std::ranges::all_of(steps, [&](const Step& step) {
            if (!counts(step)) {
                return true;
            }
            is_cut = is_cut || step.filter().network != nullptr;
            if (!is_cut) {
                inputs_[std::size_t(index_of(step))] = input;
            }
            return add_step(step);
        });
    }

    bool add_masked(std::span<const Step> group) {
        const recipe::Masking& masking = group.front().masking();
        const std::size_t seen = mask_views_.try_emplace(masking.name, stretch_.end()).first->second;
        const auto first = std::ranges::find_if(group, std::bind_front(&Compiler::counts, this));
        if (first == group.end()) {
            return true;
        }
        const MaskMaker mask =
            compile_mask(*masking.mask, {source_, options_.full_size.has_value(),
                                         [&] { return stretch_.samples()[seen]; }, measure_, index_of(*first)});
        if (!mask) {
            return false;
        }
        const Purpose purpose{"mask " + masking.name, int(recipe_.size()) + index_of(*first)};
        if (std::ranges::any_of(group,
                                [&](const Step& step) { return counts(step) && step.filter().network != nullptr; })) {
            // As networks run at full size, so does all of their group.
            const NodePtr original = stretch_.views_at(1).back().picture;
            const NodePtr weights = mask(stretch_.views_at(1)[seen]);
            if (!add_steps(group)) {
                return false;
            }
            start_from(blend_node(stretch_.views_at(1).back().picture, original, weights, {.is_sparse = true}, purpose),
                       {});
            return true;
        }
        const std::size_t input = stretch_.end();
        if (!add_steps(group)) {
            return false;
        }
        stretch_.add([=](std::span<const View> before, double /*scale*/) {
            return blend_node(before.back().picture, before[input].picture, mask(before[seen]), {}, purpose);
        });
        return true;
    }

    /// The step's statistics node, or null if it measures nothing.
    NodePtr statistics_for(const Step& step, const Purpose& purpose) {
        const filters::Filter& filter = step.filter();
        View sample;
        if (filter.sample != nullptr) {
            if (std::optional<filters::Operations> taking =
                    filter.sample(step.settings(), stretch_.full_format().size)) {
                sample.picture = apply(stretch_.views_at(1).back().picture, std::move(*taking), purpose);
            }
        } else if (filter.measure != nullptr) {
            sample = (filter.measures_every_pixel ? stretch_.samples(1e18) : stretch_.samples()).back();
        }
        return sample.picture
                   ? statistics_node(sample.picture,
                                     {std::bind_front(filter.measure,
                                                      filters::PlacedSettings{{step.settings()}, sample.placement})},
                                     purpose)
                   : nullptr;
    }

    bool add_step(const Step& step) {
        Purpose purpose = purpose_of(step, index_of(step), stretch_.full_format());
        filters::TableData found = filters::make_table({});
        if (const NodePtr statistics = statistics_for(step, purpose)) {
            const Measurement measured = measure_(statistics);
            if (!measured) {
                return false;
            }
            found = {measured, &measured->floats()};
            purpose.settings = hash_of(purpose.settings, bytes_in(*found));
        }
        if (std::optional<nn::PictureJob> job = step.network()) {
            purpose.name = job->name;
            job->numbers = found->empty() ? job->numbers : job->numbers_from(*found);
            return add_network(step, *job, purpose);
        }
        if (const auto remark = step.filter().remark) {
            if (const auto [text, is_warning] = remark({{step.settings()}, stretch_.placement()}); is_warning) {
                add_new(warnings_, {std::string(step.filter().name) + ": " + text});
            }
        }
        stretch_.add(step, purpose, found);
        if (step.filter().category == filters::Category::geometry && step.has_effect()) {
            mask_views_.clear();
        }
        return true;
    }

    bool add_network(const Step& step, const nn::PictureJob& job, const Purpose& purpose) {
        const PointMap map = point_map(step, stretch_.full_format().size);
        const NodePtr input = stretch_.views_at(1).back().picture;
        const NodePtr result = job.sees_whole_picture() ? masked_by_network(input, job, step.mix(), purpose, measure_)
                                                        : filtered_by_network(input, job, step.mix(), purpose);
        if (result) {
            start_from(result, map);
        }
        return result != nullptr;
    }

    void start_from(const NodePtr& node, const PointMap& map) {
        stretch_ = Stretch(node, stretch_.placement().then(map));
        inputs_.clear();
        mask_views_.clear();
    }

    const NodePtr& source_;
    const recipe::Recipe& recipe_;
    const CompileOptions& options_;
    const Measure& measure_;
    Stretch stretch_;
    Warnings warnings_;
    // These two have places among the stretch's views.
    /// The input of each step, or of its group.
    std::map<std::size_t, std::size_t> inputs_;
    /// What each mask looks at: the input of the first step that names it, unless pixels have moved since.
    std::map<std::string, std::size_t> mask_views_;
};

} // namespace

std::optional<Graph> compile(const NodePtr& source, const recipe::Recipe& recipe, const CompileOptions& options,
                             const Measure& measure) {
    Compiler compiler(source, recipe, options, measure);
    return compiler.add_all() ? std::optional(compiler.graph()) : std::nullopt;
}

} // namespace lorikeet::render
