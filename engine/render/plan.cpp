#include "engine/render/plan.hpp"

#include "engine/nn/picture/tile_grid.hpp"

namespace lorikeet::render {

Rect Pass::reads(const Rect& rect) const {
    if (const nn::PictureJob* const job = network()) {
        const int scale = job->scale();
        const int margin = nn::overlap_rule(*job).overlap + job->signature().border;
        return Rect::between(rect.x / scale, rect.y / scale, divide_up(rect.right(), scale),
                             divide_up(rect.bottom(), scale))
            .grown(margin, margin);
    }
    return head ? area()->reads(rect) : rect;
}

double Pass::cost() const {
    constexpr double load_and_store = 10;
    constexpr double pixel_op = 30;
    return load_and_store + (area() != nullptr ? area()->cost : 0) + pixel_op * double(pixel_stages.size());
}

const Format& Plan::format_of(std::size_t surface) const {
    return (surface < leaves.size() ? leaves[surface] : passes[surface - leaves.size()].result)->format;
}

Depth Plan::depth_of(std::size_t surface, Depth output) const {
    if (surface < leaves.size()) {
        return leaves[surface]->format.depth;
    }
    return surface + 1 == surface_count() ? output : Depth::f32;
}

std::size_t Plan::last_reader(std::size_t surface) const {
    for (std::size_t i = passes.size(); i-- > 0;) {
        if (passes[i].input == surface || passes[i].base == surface || passes[i].mask == surface) {
            return i;
        }
    }
    return passes.size();
}

bool Plan::needs_vulkan() const {
    return std::ranges::any_of(passes, [](const Pass& pass) { return pass.area() != nullptr && !pass.area()->cpu; });
}

int Plan::network_count() const {
    return int(std::ranges::count_if(passes, [](const Pass& pass) { return pass.network() != nullptr; }));
}

std::vector<Rect> Plan::regions(const Rect& output) const {
    std::vector<Rect> needed(surface_count());
    needed.back() = output;
    for (std::size_t i = passes.size(); i-- > 0;) {
        const Pass& pass = passes[i];
        const Rect made = needed[target_of(i)];
        needed[pass.input] = needed[pass.input].united(pass.reads(made).clamped(Rect::of(format_of(pass.input).size)));
        for (const std::optional<std::size_t>& side : {pass.base, pass.mask}) {
            if (side) {
                needed[*side] = needed[*side].united(made);
            }
        }
    }
    return needed;
}

double Plan::work(const Rect& output) const {
    constexpr double fetch_leaf = 10;
    const std::vector<Rect> needed = regions(output);
    double total = 0;
    for (std::size_t i = 0; i < needed.size(); ++i) {
        total += (i < leaves.size() ? fetch_leaf : passes[i - leaves.size()].cost()) * double(needed[i].area());
    }
    return total;
}

std::vector<Effort> Plan::efforts(const Rect& output, Depth depth, bool stays_in_cache) const {
    const std::vector<Rect> needed = regions(output);
    const auto bytes = [&](std::optional<std::size_t> surface, const Rect& part) {
        const bool is_in_memory =
            surface && (!stays_in_cache || *surface < leaves.size() || *surface + 1 == needed.size());
        return is_in_memory ? double(Image::bytes_needed(part.size(), depth_of(surface.value_or(0), depth))) : 0;
    };
    std::vector<Effort> all;
    for (const Pass& pass : passes) {
        const std::size_t target = target_of(all.size());
        const Rect& made = needed[target];
        const Rect read = pass.reads(made).clamped(needed[pass.input]);
        all.push_back(
            {bytes(pass.input, read) + (pass.base != pass.input ? bytes(pass.base, made) : 0) + bytes(pass.mask, made) +
                 bytes(target, made),
             pass.cost() * double(made.area()),
             pass.network() != nullptr ? pass.network()->signature().flops_per_pixel * double(read.area()) : 0});
    }
    return all;
}

std::int64_t Plan::largest_intermediate(const Rect& output) const {
    const std::vector<Rect> needed = regions(output);
    std::int64_t largest = 0;
    for (std::size_t i = leaves.size(); i + 1 < needed.size(); ++i) {
        largest = std::max(largest, needed[i].area());
    }
    return largest;
}

} // namespace lorikeet::render
