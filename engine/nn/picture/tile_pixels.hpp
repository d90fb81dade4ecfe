#pragma once

#include "engine/nn/picture/tiles.hpp"

/// Moves pixels between a picture and a program's own memory.
namespace lorikeet::nn {

/// Fills `tile` from (left, top) of `source` on. Beyond its edges the source is mirrored: a repeated edge would turn
/// noise into streaks, which a network takes for detail.
void cut_tile(const Image& source, int left, int top, const Image& tile);

/// One tile of a grid.
struct PlacedTile {
    const AxisTiles& across;
    const AxisTiles& down;
    const AxisTiles::Tile& column;
    const AxisTiles::Tile& row;
};

/// Puts a tile's output in `output`, which holds the part `region` of the result. Tiles must come in reading order,
/// since each fades into what is there.
void paste_tile(const Image& made, const PlacedTile& tile, int scale, const Rect& region, const Image& output);

} // namespace lorikeet::nn
