#include "engine/render/refit.hpp"

#include "engine/recipe/masks/mask.hpp"
#include "engine/render/graph/geometry.hpp"

namespace lorikeet::render {

recipe::Recipe refitted(recipe::Recipe steps, Size from, Size to) {
    // Even the next photo of a burst has its objects elsewhere.
    steps = recipe::with_parts_changed(std::move(steps), [](recipe::MaskPart& part) { part.selection = nullptr; });
    for (recipe::Step& step : steps) {
        if (from == to) {
            break;
        }
        const Size next = output_size(step, from);
        if (step.filter().param_with(filters::Role::rectangle) != nullptr) {
            const auto scale = [&](const char* start, const char* length, int old_side, int side) {
                const double ratio = double(side) / old_side;
                const double given = step.settings().number(length);
                step.set({{start, std::floor(step.settings().number(start) * ratio)},
                          {length, std::min<double>(std::ceil(given * ratio), side)}});
            };
            scale("x", "width", from.width, to.width);
            scale("y", "height", from.height, to.height);
        }
        from = next;
        to = output_size(step, to);
    }
    return steps;
}

} // namespace lorikeet::render
