#include "engine/render/cache.hpp"

namespace lorikeet::render {
namespace {

/// A network's input and its output must fit together, with the preview beside them.
constexpr std::size_t surfaces_in_budget = 3;

} // namespace

Surface::Surface(const Format& format, const Rect& window, Allocator& allocator)
    : window_{Image(window.size(), format.depth, allocator), window}, columns_(divide_up(window.width, cell_side)),
      made_(std::size_t(columns_) * divide_up(window.height, cell_side)) {
    window_.pixels.set_opaque(format.opaque);
}

Rect Surface::rounded_out(const Rect& part, int side, Size picture) {
    return Rect::between(part.x / side * side, part.y / side * side, round_up(part.right(), side),
                         round_up(part.bottom(), side))
        .clamped(Rect::of(picture));
}

Rect Surface::cells_under(const Rect& part) const {
    const Rect own = part.moved(-window_.rect.x, -window_.rect.y);
    return Rect::between(own.x / cell_side, own.y / cell_side, divide_up(own.right(), cell_side),
                         divide_up(own.bottom(), cell_side));
}

Rect Surface::missing(const Rect& part) const {
    const Rect grid = cells_under(part);
    Rect box;
    for (int row = grid.y; row < grid.bottom(); ++row) {
        for (int column = grid.x; column < grid.right(); ++column) {
            if (!made_[row * columns_ + column]) {
                box = box.united({column * cell_side, row * cell_side, cell_side, cell_side});
            }
        }
    }
    return box.empty() ? box : box.moved(window_.rect.x, window_.rect.y).clamped(window_.rect);
}

void Surface::mark_made(const Rect& cells) {
    const Rect grid = cells_under(cells);
    for (int row = grid.y; row < grid.bottom(); ++row) {
        std::fill_n(made_.begin() + row * columns_ + grid.x, grid.width, true);
    }
}

bool Cache::has_room_for(const Node& node, const Rect& part) const {
    return Image::bytes_needed(part.size(), node.format.depth) <= budget_ / surfaces_in_budget;
}

Rect Cache::window_around(const Format& format, const Rect& part) const {
    for (int margin = std::max(format.size.width, format.size.height);; margin = margin * 3 / 4) {
        const Rect window = Surface::rounded_out(part.grown(margin, margin).clamped(Rect::of(format.size)),
                                                 Surface::cell_side, format.size);
        if (margin == 0 || Image::bytes_needed(window.size(), format.depth) <= budget_ / surfaces_in_budget) {
            return window;
        }
    }
}

std::shared_ptr<Surface> Cache::surface(Hash key, const NodePtr& node, const Rect& part, Allocator& allocator) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        surfaces_, [&](const auto& entry) { return entry.key == key && entry.value->window().rect.contains(part); });
    if (found != surfaces_.end()) {
        surfaces_.splice(surfaces_.begin(), surfaces_, found);
    } else {
        surfaces_.push_front(
            {key, node, std::make_shared<Surface>(node->format, window_around(node->format, part), allocator)});
        make_room();
    }
    return surfaces_.front().value;
}

void Cache::make_room() {
    // Each zoom leaves a surface behind. Those are quickly made again, so only a few stay, and they push no network
    // out.
    constexpr int most_of_a_kind = 8;
    std::map<bool, int> counts;
    int seen = 0;
    std::size_t bytes = 0;
    surfaces_.remove_if([&](const Entry<std::shared_ptr<Surface>>& entry) {
        const std::size_t size = entry.value->window().pixels.block().bytes().size();
        const bool is_costly = entry.node->as<nn::PictureJob>() != nullptr;
        const bool is_recent = ++seen <= always_kept_;
        const bool stays = ++counts[is_costly] <= most_of_a_kind && (bytes + size <= budget_ || is_recent);
        bytes += stays ? size : 0;
        return !stays;
    });
}

std::shared_ptr<const ImagePart> Cache::canvas(const Node& painting, const Rect& part, Allocator& allocator,
                                               const std::stop_token& stop) {
    const std::scoped_lock lock(mutex_);
    return canvases_.show(painting, part, allocator, stop);
}

Measurement Cache::find_measurement(Hash key) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(measurements_, key, &Entry<Measurement>::key);
    if (found == measurements_.end()) {
        return nullptr;
    }
    measurements_.splice(measurements_.begin(), measurements_, found);
    return found->value;
}

void Cache::add_measurement(Hash key, const NodePtr& node, Measurement measurement) {
    const std::scoped_lock lock(mutex_);
    measurements_.remove_if([&](const Entry<Measurement>& entry) { return entry.key == key; });
    measurements_.push_front({key, node, std::move(measurement)});
    // Each is also entered as the latest of its step.
    if (measurements_.size() > 2 * recipe::max_steps) {
        measurements_.pop_back();
    }
}

void Cache::clear() {
    const std::scoped_lock lock(mutex_);
    surfaces_.clear();
    measurements_.clear();
    canvases_.clear();
}

} // namespace lorikeet::render
