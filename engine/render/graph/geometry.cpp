#include "engine/render/graph/geometry.hpp"

#include "engine/core/error.hpp"

#include <fmt/format.h>

namespace lorikeet::render {

Size output_size(const recipe::Step& step, Size input) {
    const filters::Filter& filter = step.filter();
    if (!step.masking().name.empty() && !step.masking().mask) {
        throw UsageError(fmt::format("{}: there is no mask '{}'", filter.name, step.masking().name));
    }
    if (!step.enabled) {
        return input;
    }
    try {
        if (const std::optional<nn::PictureJob> job = step.network()) {
            if (job->meaning == nn::Meaning::scores) {
                throw Error(job->name + " is a classifier and makes no picture");
            }
            check_size(double(input.width) * job->scale(), double(input.height) * job->scale());
            return input.scaled(job->scale());
        }
        return filter.output_size != nullptr ? filter.output_size(step.settings(), input) : input;
    } catch (const Error& error) {
        throw Error(fmt::format("{}: {}", filter.name, error.what()));
    }
}

Size output_size(const recipe::Recipe& recipe, Size input) {
    for (const recipe::Step& step : recipe) {
        input = output_size(step, input);
    }
    return input;
}

PointMap point_map(const recipe::Step& step, Size input) {
    const Size output = output_size(step, input);
    const auto own = step.filter().point_map;
    return step.enabled && own != nullptr ? own(step.settings(), input, output) : PointMap::stretch(input, output);
}

filters::Placement placement_after(const recipe::Recipe& recipe, const io::Picture& original) {
    filters::Placement placement{.original = original.pixels.size(), .optics = original.optics};
    for (Size size = placement.original; const recipe::Step& step : recipe) {
        placement = placement_after(step, size, placement);
        size = output_size(step, size);
    }
    return placement;
}

filters::Placement placement_after(const recipe::Step& step, Size input, const filters::Placement& before) {
    const auto bend = step.filter().bend;
    return bend != nullptr && step.has_effect() ? before.then(bend({{step.settings()}, before}, input))
                                                : before.then(point_map(step, input));
}

} // namespace lorikeet::render
