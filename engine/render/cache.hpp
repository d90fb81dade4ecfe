#pragma once

#include "engine/filters/step.hpp"
#include "engine/nn/picture/picture_run.hpp"
#include "engine/render/device_choice.hpp"

#include <list>

namespace lorikeet::render {

/// A picture that is made a cell at a time, as it is asked for. The system backs only the memory that is written.
class Surface {
public:
    Surface(io::Picture unmade, int cell_side);

    /// The cells under `part` that are still to be made, in reading order.
    [[nodiscard]] std::vector<Rect> missing(const Rect& part) const;
    /// `cells` is one cell, or the box around several.
    void mark_made(const Rect& cells);

    io::Picture picture;
    /// For the output of a network whose tiles reach into several cells.
    nn::KeptTiles tiles;

private:
    [[nodiscard]] Rect cells_under(const Rect& part) const;

    int side_;
    int columns_;
    std::vector<bool> made_;
};

/// What previews keep from one render to the next: the reduced source, each network's input and output, and the input
/// of the step being edited. Only one render at a time may use it; those of one renderer at Priority::preview take
/// turns by themselves.
class Cache {
public:
    /// What `steps` make of `source`.
    struct Key {
        Image source;
        filters::Recipe steps;
        double scale = 1;
        Backend backend = Backend::cpu;
    };

    /// Null if there is none.
    std::shared_ptr<Surface> find(const Key& key);
    /// Drops the least recently used to make room.
    std::shared_ptr<Surface> add(Key key, Surface surface);

    /// The deepest that a picture of this size can be kept at.
    static Depth depth_for(Size size);

private:
    /// The newest first.
    std::list<std::pair<Key, std::shared_ptr<Surface>>> entries_;
};

} // namespace lorikeet::render
