#include "engine/render/plan.hpp"

namespace lorikeet::render {

double Pass::cost() const {
    constexpr double load_and_store = 10;
    constexpr double pixel_op = 30;
    return load_and_store + (area ? area->cost : 0) + pixel_op * double(pixel_ops.size());
}

bool Plan::needs_vulkan() const {
    return std::ranges::any_of(passes, [](const Pass& pass) { return pass.area && !pass.area->cpu; });
}

std::vector<Rect> Plan::regions(const Rect& output) const {
    std::vector<Rect> needed(passes.size() + 1);
    needed.back() = output;
    for (std::size_t i = passes.size(); i-- > 0;) {
        const Pass& pass = passes[i];
        needed[i] = needed[i].united(pass.reads(needed[i + 1]).clamped(Rect::of(pass.input_size)));
        if (pass.base) {
            needed[*pass.base] = needed[*pass.base].united(needed[i + 1]);
        }
    }
    return needed;
}

Depth Plan::surface_depth(std::size_t surface, Depth source, Depth output) const {
    if (surface == 0) {
        return source;
    }
    return surface == passes.size() ? output : Depth::f32;
}

std::size_t Plan::last_reader(std::size_t surface) const {
    std::size_t last = surface;
    for (std::size_t i = surface; i < passes.size(); ++i) {
        last = passes[i].base == surface ? i : last;
    }
    return last;
}

double Plan::work(const Rect& output) const {
    constexpr double fetch_source = 10;
    const std::vector<Rect> needed = regions(output);
    double total = fetch_source * double(needed[0].area());
    for (std::size_t i = 0; i < passes.size(); ++i) {
        total += passes[i].cost() * double(needed[i + 1].area());
    }
    return total;
}

} // namespace lorikeet::render
