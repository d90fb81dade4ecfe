#pragma once

#include "engine/nn/picture/picture_run.hpp"
#include "engine/render/graph/compile.hpp"
#include "engine/render/masks/brush_canvases.hpp"

#include <list>
#include <mutex>

namespace lorikeet::render {

/// A node's pixels on the host, exactly as a render has them, made a cell at a time as they are asked for. The system
/// backs only the memory that is written.
class Surface {
public:
    /// Small enough that a pan makes little that it does not show.
    static constexpr int cell_side = 64;

    /// `window` is the part of the node that it has room for, in whole cells.
    Surface(const Format& format, const Rect& window, Allocator& allocator);

    /// `part`, grown to multiples of `side` as far as a picture of that size goes.
    static Rect rounded_out(const Rect& part, int side, Size picture);

    [[nodiscard]] const ImagePart& window() const { return window_; }
    /// The box around the cells under `part` that are still to be made. It may be empty.
    [[nodiscard]] Rect missing(const Rect& part) const;
    void mark_made(const Rect& cells);

    /// For a network whose tiles blend, and so reach into several requests.
    nn::KeptTiles tiles;

private:
    [[nodiscard]] Rect cells_under(const Rect& part) const;

    ImagePart window_;
    int columns_;
    std::vector<bool> made_;
};

/// Surfaces and measurements by their nodes' hashes. It never changes a pixel: what does not fit as it is, is not kept.
/// Any thread may call it, but surfaces are for whoever has the engine's turn.
class Cache {
public:
    /// The newest `always_kept` surfaces stay even if they are over the budget.
    explicit Cache(std::size_t budget, int always_kept = 1)
        : budget_(budget), always_kept_(always_kept), canvases_(budget / 4) {}

    [[nodiscard]] bool has_room_for(const Node& node, const Rect& part) const;
    /// One that has room for `part`. If it is new, the least recently used go. `key` is the node's hash, mixed with
    /// whatever else may change the last bits of its pixels.
    std::shared_ptr<Surface> surface(Hash key, const NodePtr& node, const Rect& part, Allocator& allocator);

    /// As BrushCanvases::show().
    std::shared_ptr<const ImagePart> canvas(const Node& painting, const Rect& part, Allocator& allocator,
                                            const std::stop_token& stop);

    /// Null if there is none.
    Measurement find_measurement(Hash key);
    void add_measurement(Hash key, const NodePtr& node, Measurement measurement);

    void clear();

private:
    template <class Value>
    struct Entry {
        Hash key = 0;
        /// Keeps alive all whose address is part of the hash.
        NodePtr node;
        Value value;
    };

    [[nodiscard]] Rect window_around(const Format& format, const Rect& part) const;
    void make_room();

    std::size_t budget_;
    int always_kept_;
    std::mutex mutex_;
    /// The newest first.
    std::list<Entry<std::shared_ptr<Surface>>> surfaces_;
    std::list<Entry<Measurement>> measurements_;
    BrushCanvases canvases_;
};

} // namespace lorikeet::render
