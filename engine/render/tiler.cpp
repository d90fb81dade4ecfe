#include "engine/render/tiler.hpp"

namespace lorikeet::render {
namespace {

Cut best_cut(const Rect& tile, const Tiler::Cost& cost) {
    // Keeps the rows of every tile aligned for vector instructions.
    constexpr int column_alignment = 16;
    const double whole = cost(tile);
    const auto priced = [&](const Rect& first, const Rect& second) {
        return first.empty() || second.empty() ? Cut{} : Cut{first, second, (cost(first) + cost(second)) / whole};
    };
    const int y = tile.y + tile.height / 2;
    const int x = tile.x + round_up(tile.width / 2, column_alignment);
    const Cut across =
        priced(Rect::between(tile.x, tile.y, tile.right(), y), Rect::between(tile.x, y, tile.right(), tile.bottom()));
    const Cut down =
        priced(Rect::between(tile.x, tile.y, x, tile.bottom()), Rect::between(x, tile.y, tile.right(), tile.bottom()));
    // Long rows are read and copied faster, which is worth a little more margin, until the strips get thin.
    constexpr int thin = 16;
    const double preference = tile.height > thin ? 1.05 : 0.99;
    return across.growth <= down.growth * preference ? across : down;
}

} // namespace

std::optional<Rect> Tiler::next(const Accept& accept) {
    while (!pending_.empty()) {
        const Rect tile = pending_.back();
        pending_.pop_back();
        const Cut cut = best_cut(tile, cost_);
        if (cut.first.empty() || accept(tile, cut)) {
            return tile;
        }
        pending_.push_back(cut.second);
        pending_.push_back(cut.first);
    }
    return std::nullopt;
}

std::vector<Rect> Tiler::all(const Accept& accept) {
    std::vector<Rect> tiles;
    while (const std::optional<Rect> tile = next(accept)) {
        tiles.push_back(*tile);
    }
    return tiles;
}

} // namespace lorikeet::render
