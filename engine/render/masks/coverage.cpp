#include "engine/render/masks/coverage.hpp"

namespace lorikeet::render {
namespace {

bool is_zero(const Image& weights) {
    for (int y = 0; y < weights.height(); ++y) {
        const std::span row(weights.row<std::array<std::uint16_t, 4>>(y), weights.width());
        if (std::ranges::any_of(row, [](const auto& pixel) { return pixel[0] > 0; })) {
            return false;
        }
    }
    return true;
}

} // namespace

std::vector<Rect> covered_pieces(const ImagePart& weights, int side) {
    const Rect& whole = weights.rect;
    std::vector<Rect> pieces;
    std::int64_t area = 0;
    for (int y = whole.y / side * side; y < whole.bottom(); y += side) {
        for (int x = whole.x / side * side; x < whole.right(); x += side) {
            if (const Rect piece = Rect{x, y, side, side}.intersected(whole); !is_zero(weights.at(piece))) {
                area += pieces.emplace_back(piece).area();
            }
        }
    }
    // Each piece repeats the work in its margins.
    constexpr double most_share = 0.75;
    return double(area) > most_share * double(whole.area()) ? std::vector{whole} : pieces;
}

} // namespace lorikeet::render
