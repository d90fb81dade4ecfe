#include "engine/render/graph/mask_nodes.hpp"

#include "engine/filters/masks/refine.hpp"
#include "engine/filters/warps/warp.hpp"
#include "engine/recipe/development.hpp"
#include "engine/render/graph/development.hpp"

#include <map>

namespace lorikeet::render {
using filters::MaskInput;
using filters::Selection;
using recipe::MaskPart;
namespace {

constexpr const char* purpose_name = "mask";
/// What Segment Anything is shown.
constexpr Size selector_view{1024, 1024};
/// How far `refine=1` looks, in sides.
constexpr double widest_refining = 0.02;

/// Weights that go by the position alone start from this, so that they wait for no step and change with none.
const NodePtr& one_pixel() {
    static const NodePtr node = [] {
        Image pixel({1, 1}, Depth::u8);
        filters::clear_canvas(pixel);
        pixel.set_opaque(true);
        return source_node(io::Picture{pixel});
    }();
    return node;
}

Purpose with(Purpose purpose, Hash more) {
    purpose.settings = hash_of(purpose.settings, more);
    return purpose;
}

/// What networks are shown. RAW data is developed in the usual way for them, so that no slider changes what they find.
NodePtr original_of(const MaskContext& context) {
    if (!context.source->as<Source>()->sensor) {
        return context.source;
    }
    static const recipe::Step usual = recipe::default_development();
    std::optional<Stretch> photo = developed(context.source, usual, context.step, context.measure);
    return photo ? photo->samples(1e18).back().picture : context.source;
}

NodePtr on_blank(const View& view, filters::Operations operations, const Purpose& purpose) {
    operations.insert(operations.begin(), filters::blank(view.picture->format.size));
    return apply(one_pixel(), std::move(operations), with(purpose, view.placement.hash()));
}

MaskMaker from_grid(const filters::WeightGrid& grid, const Purpose& purpose) {
    return [grid, own = with(purpose, hash_of(bytes_in(*grid.values)))](const View& view) {
        return on_blank(view, {filters::grid_weights(grid, view.placement)}, own);
    };
}

MaskMaker nothing(const Purpose& purpose) {
    return from_grid({filters::make_table({0}), {1, 1}}, purpose);
}

MaskMaker from_settings(const MaskPart& part, const Purpose& purpose) {
    return [&part, purpose](const View& view) {
        filters::Operations operations = part.kind().build({{{part.settings()}, view.placement}});
        return part.kind().input == MaskInput::picture ? apply(view.picture, std::move(operations), purpose)
                                                       : on_blank(view, std::move(operations), purpose);
    };
}

MaskMaker from_strokes(const MaskPart& part, const Purpose& purpose) {
    return [&part, purpose](const View& view) {
        return apply(painting_node({part.strokes, view.placement}, view.picture->format.size, purpose),
                     {filters::painted_weights()}, purpose);
    };
}

MaskMaker from_image(const MaskPart& part, const Purpose& purpose) {
    const Image& pixels = dynamic_cast<const filters::MaskImage&>(*part.step.attachment()).picture.pixels;
    const std::string& channel = part.settings().text("channel");
    const bool of_alpha = channel == "alpha" || (channel == "auto" && !pixels.opaque());
    return [=](const View& view) {
        const NodePtr weights = apply(source_node(io::Picture{pixels}),
                                      filters::file_weights(pixels.size(), of_alpha, view.placement), purpose);
        return apply(weights->format.size != pixels.size() ? worth_caching(weights) : weights,
                     {filters::placed_weights(weights->format.size, view.picture->format.size, view.placement)},
                     with(purpose, view.placement.hash()));
    };
}

MaskMaker from_network(const MaskPart& part, const Purpose& purpose, const MaskContext& context) {
    const NodePtr original = original_of(context);
    const nn::PictureJob job = part.kind().network(part.settings(), part.step.attachment().get());
    // Settings that only say what becomes of the network's answer do not ask it again.
    recipe::Step asked = part.step;
    asked.set({{"combine", "add"}, {"invert", false}, {"refine", 0.0}, {"class", filters::automatic}});
    const NodePtr view = squeezed_for_network(original, job.view_size(original->format.size), context.step);
    const Measurement seen = context.measure(statistics_node(view, {job}, purpose_of(asked, context.step, {})));
    return seen ? from_grid(filters::WeightGrid::of(job, *seen, part.settings().integer("class")), purpose) : nullptr;
}

MaskMaker from_object(const MaskPart& part, const Purpose& purpose, const MaskContext& context) {
    if (!filters::Prompts::of(part.settings()).select_something()) {
        return nothing(purpose);
    }
    const filters::SelectionPtr selection = selection_of(part, context);
    return selection ? from_grid(selection->weights(), purpose) : nullptr;
}

MaskMaker weights_of(const MaskPart& part, const Purpose& purpose, const MaskContext& context) {
    switch (part.kind().input) {
    case MaskInput::strokes:
        return part.strokes.empty() ? nothing(purpose) : from_strokes(part, purpose);
    case MaskInput::image:
        return from_image(part, purpose);
    case MaskInput::network:
        return from_network(part, purpose, context);
    case MaskInput::object:
        return from_object(part, purpose, context);
    case MaskInput::other_mask:
        return compile_mask(*part.other, context);
    case MaskInput::position:
    case MaskInput::picture:
        break;
    }
    return from_settings(part, purpose);
}

/// Weights are made for an affine placement. After a bend, they are made for the original and then bent likewise.
MaskMaker through_bends(const MaskMaker& flat, const Purpose& purpose) {
    return [=](const View& view) {
        const filters::Placement& bent = view.placement;
        if (!bent.bend) {
            return flat(view);
        }
        const Size size = bent.original.scaled(std::min(1 / (bent.pixel() * bent.longer_side()), 4.0));
        const PointMap map = PointMap::stretch(bent.original, size);
        const NodePtr weights = flat({source_node(Format{size}), {bent.original, map}});
        const filters::Lookup lookup = [&](Point place) { return map.forwards(bent.bend->backwards(place)); };
        // The cubic overshoots at a hard edge.
        return apply(weights,
                     {filters::warp(size, view.picture->format.size, {lookup}, false), filters::scaled_weights(1, 0)},
                     with(purpose, bent.hash()));
    };
}

MaskMaker refined(const MaskMaker& rough, double amount, const Purpose& purpose, const MaskContext& context) {
    const View sample = context.sample();
    const NodePtr weights = rough(sample);
    const double reach = amount * widest_refining / sample.placement.pixel();
    const Measurement fit = context.measure(statistics_node(
        pixel_node(sample.picture, weights, filters::weights_as_alpha(), purpose),
        {[reach](const Image& seen) { return filters::fit_edges(seen, reach); }}, with(purpose, weights->hash)));
    if (!fit) {
        return nullptr;
    }
    return [table = filters::TableData(fit, &fit->floats()),
            own = with(purpose, hash_of(bytes_in(fit->floats())))](const View& view) {
        return apply(view.picture, {filters::refined_weights(table, view.picture->format.size)}, own);
    };
}

/// `so_far` is null for the first part. A mask that starts by taking away starts from everything.
NodePtr joined(const NodePtr& so_far, NodePtr weights, const MaskPart& part, int step) {
    const auto scale = [&](double gain, double offset) {
        weights = apply(weights, {filters::scaled_weights(gain, offset)}, {purpose_name, step, hash_of(gain, offset)});
    };
    const double mix = part.step.mix();
    if (part.settings().flag("invert")) {
        scale(-mix, mix);
    } else if (mix != 1) {
        scale(mix, 0);
    }
    using enum filters::Combine;
    static const std::map<std::string, filters::Combine> by_word{
        {"add", add}, {"subtract", subtract}, {"intersect", intersect}};
    const filters::Combine how = by_word.at(part.settings().text("combine"));
    if (so_far) {
        return pixel_node(weights, so_far, filters::combined_weights(how), {purpose_name, step, hash_of(how)});
    }
    if (how == subtract) {
        scale(-1, 1);
    }
    return weights;
}

} // namespace

MaskMaker compile_mask(const recipe::Mask& mask, const MaskContext& context) {
    if (mask.parts.empty()) {
        return nothing({purpose_name, context.step});
    }
    std::vector<MaskMaker> makers;
    for (const MaskPart& part : mask.parts) {
        Purpose purpose = purpose_of(part.step, context.step, {});
        purpose.name = purpose_name;
        MaskMaker maker = weights_of(part, purpose, context);
        if (maker && part.kind().input != MaskInput::picture && part.kind().input != MaskInput::other_mask) {
            maker = through_bends(maker, purpose);
        }
        if (const double amount = part.settings().number("refine"); maker && amount > 0) {
            maker = refined(maker, amount, purpose, context);
        }
        if (!maker) {
            return nullptr;
        }
        makers.push_back(std::move(maker));
    }
    return [&mask, makers, step = context.step](const View& view) {
        NodePtr so_far;
        for (std::size_t i = 0; i < makers.size(); ++i) {
            so_far = joined(so_far, makers[i](view), mask.parts[i], step);
        }
        return so_far;
    };
}

filters::SelectionPtr selection_of(const MaskPart& part, const MaskContext& context) {
    if (part.selection && context.is_reduced) {
        return part.selection;
    }
    const Purpose purpose{purpose_name, context.step};
    const NodePtr original = original_of(context);
    const NodePtr reduced = apply(
        original, filters::resize(original->format.size, Selection::likeness_size, filters::Interpolation::linear),
        purpose);
    const Measurement lumas =
        context.measure(statistics_node(reduced, {Selection::lumas_of}, with(purpose, original->hash)));
    if (part.selection && lumas && part.selection->is_of_photo(lumas->floats())) {
        return part.selection;
    }
    const auto prompts = filters::Prompts::of(part.settings());
    const Measurement logits =
        context.measure(statistics_node(squeezed_for_network(original, selector_view, context.step), {prompts},
                                        with(purpose, hash_of(prompts.text()))));
    return logits && lumas
               ? std::make_shared<const Selection>(Selection::of(prompts, logits->floats(), lumas->floats()))
               : nullptr;
}

} // namespace lorikeet::render
