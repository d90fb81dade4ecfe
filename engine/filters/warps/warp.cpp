#include "engine/filters/warps/warp.hpp"

#include "engine/filters/shared_function.hpp"

namespace lorikeet::shaders {
#include "filters/warp.glsl"
#include "filters/warp_each_color.glsl"
} // namespace lorikeet::shaders

namespace lorikeet::filters {

AreaOp warp(Size input, Size output, const std::vector<Lookup>& lookups, bool fades) {
    // A lens's distortion is then followed to a few hundredths of a pixel.
    constexpr int cells_a_side = 192;
    const int cell = divide_up(std::max(output.width, output.height), cells_a_side);
    const Size nodes{(output.width - 1) / cell + 2, (output.height - 1) / cell + 2};
    const int planes = int(lookups.size());
    std::vector<float> steps;
    for (int i = 0; i < nodes.area(); ++i) {
        const int row = i / nodes.width;
        const Point middle{i % nodes.width * cell + 0.5, row * cell + 0.5};
        for (const Lookup& lookup : lookups) {
            const Point step = lookup(middle) - middle;
            steps.insert(steps.end(), {float(std::clamp(step.x, -4e6, 4e6)), float(std::clamp(step.y, -4e6, 4e6))});
        }
    }
    const TableData grid = make_table(std::move(steps));
    const auto reads = [=](const Rect& part) {
        const Rect near =
            Rect::between(part.x / cell, part.y / cell, (part.right() - 1) / cell + 2, (part.bottom() - 1) / cell + 2);
        // Between nodes, a place is a weighted mean of theirs.
        Point least{1e9, 1e9};
        Point most{-1e9, -1e9};
        for (int row = near.y; row < near.bottom(); ++row) {
            for (int i = near.x * planes; i < near.right() * planes; ++i) {
                const float* const step = &(*grid)[2 * (std::size_t(row) * nodes.width * planes + i)];
                const int column = i / planes;
                const Point from{double(column * cell) + step[0], double(row * cell) + step[1]};
                least = {std::min(least.x, from.x), std::min(least.y, from.y)};
                most = {std::max(most.x, from.x), std::max(most.y, from.y)};
            }
        }
        return pixels_around(least, most, {}).clamped(Rect::of(input)).grown(3, 3);
    };
    const AreaOp op{.size = output, .reads = reads, .adds_transparency = fades, .cost = 300.0 * planes};
    const shaders::vec2 size(float(input.width), float(input.height));
    return planes == 1
               ? gathering<shaders::warp>("warp", op, grid, nodes.width, nodes.height, 1.0 / cell, size, int(fades))
               : gathering<shaders::warp_each_color>("warp_each_color", op, grid, nodes.width, nodes.height, 1.0 / cell,
                                                     size, int(fades));
}

double zoom_to_fill(Size size, const Lookup& lookup, double least) {
    const Point middle{size.width / 2.0, size.height / 2.0};
    const auto is_filled = [&](double zoom) {
        constexpr int stops = 16;
        for (int i = -stops; i <= stops; ++i) {
            const double along = double(i) / stops;
            for (const Point& edge : {Point{along, -1}, {along, 1}, {-1, along}, {1, along}}) {
                const Point from = lookup(middle + Point{edge.x * middle.x, edge.y * middle.y} * (1 / zoom)) - middle;
                if (std::abs(from.x) > middle.x * 1.000001 || std::abs(from.y) > middle.y * 1.000001) {
                    return false;
                }
            }
        }
        return true;
    };
    double enough = is_filled(least) ? least : 8;
    for (double short_of = least; enough - short_of > 1e-6;) {
        const double zoom = (short_of + enough) / 2;
        (is_filled(zoom) ? enough : short_of) = zoom;
    }
    return enough;
}

Point inverse_at(const Lookup& lookup, Point place) {
    Point guess = place;
    for (int turn = 0; turn < 8; ++turn) {
        const Point reached = lookup(guess);
        const PointMap tangent{lookup(guess + Point{1, 0}) - reached, lookup(guess + Point{0, 1}) - reached, reached};
        // Far outside the picture, a polynomial folds over.
        if (tangent.across.x * tangent.down.y - tangent.across.y * tangent.down.x < 1e-3) {
            break;
        }
        guess = guess + tangent.backwards(place);
    }
    return guess;
}

} // namespace lorikeet::filters
