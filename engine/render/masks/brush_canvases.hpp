#pragma once

#include "engine/render/graph/node.hpp"

#include <list>

namespace lorikeet::render {

/// Paints `part` of a Painting node from nothing.
ImagePart painted(const Node& painting, const Rect& part, Allocator& allocator, const std::stop_token& stop);

/// Keeps what brushes have painted, so that a new stroke costs only its own pixels.
class BrushCanvases {
public:
    explicit BrushCanvases(std::size_t budget) : budget_(budget) {}

    /// The same pixels as painted() gives. Nothing paints over them while the pointer is held. Throws Cancelled.
    std::shared_ptr<const ImagePart> show(const Node& painting, const Rect& part, Allocator& allocator,
                                          const std::stop_token& stop);
    void clear() { canvases_.clear(); }

private:
    struct Canvas {
        /// Of the placement and of where the first stroke starts, which stay as more is painted.
        Hash key = 0;
        std::vector<filters::Stroke> strokes;
        ImagePart all;
        /// Without the last stroke, which may be still under way.
        ImagePart settled;

        [[nodiscard]] bool leads_to(const Painting& painting) const;
        void paint_on(const Painting& painting, const std::stop_token& stop);
    };

    void make_room();

    std::size_t budget_;
    /// The newest first.
    std::list<std::shared_ptr<Canvas>> canvases_;
};

} // namespace lorikeet::render
