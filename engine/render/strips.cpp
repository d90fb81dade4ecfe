#include "engine/render/strips.hpp"

#include "engine/recipe/masks/mask.hpp"
#include "engine/render/masks/brush_canvases.hpp"

namespace lorikeet::render {

bool works_in_strips(const recipe::Recipe& recipe) {
    return std::ranges::none_of(recipe, [](const recipe::Step& step) {
        const recipe::MaskPtr& mask = step.masking().mask;
        return step.has_effect() &&
               (step.filter().measure != nullptr || step.filter().network != nullptr || (mask && mask->measures()));
    });
}

std::vector<ImagePart> leaves_of_strip(const Plan& plan, const Rect& rows, const ImagePart& streamed,
                                       const std::stop_token& stop) {
    const std::vector<Rect> needed = plan.regions(rows);
    std::vector<ImagePart> leaves{streamed};
    for (const NodePtr& leaf : std::span(plan.leaves).subspan(1)) {
        const auto* const source = leaf->as<Source>();
        leaves.push_back(source != nullptr ? ImagePart::whole(source->pixels)
                                           : painted(*leaf, needed[leaves.size()], *heap(), stop));
    }
    return leaves;
}

int strip_rows(const Plan& plan, int pixels) {
    constexpr double most_overhead = 1.06;
    const Rect whole = Rect::of(plan.passes.back().result->format.size);
    const double row_work = plan.work(whole) / whole.height;
    // A user's kernel starts with tiny tiles, and would do so again for each strip.
    int rows = plan.needs_vulkan() ? whole.height : divide_up(pixels, whole.width);
    while (rows < whole.height &&
           plan.work({0, (whole.height - rows) / 2, whole.width, rows}) > most_overhead * row_work * rows) {
        rows *= 2;
    }
    return std::min(rows, whole.height);
}

} // namespace lorikeet::render
