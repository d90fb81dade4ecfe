#pragma once

#include "engine/core/image/image.hpp"

#include <functional>

namespace lorikeet {

/// A picture that is made as it is read, once, from top to bottom, so that it need never be whole.
struct RowStream {
    Size size;
    Depth depth = Depth::u8;
    bool opaque = false;
    /// It is read in whole multiples of this many rows, but for the last strip.
    int strip_rows = 1;
    /// Fills `strip` with the rows from `top` on.
    std::function<void(int top, const Image& strip)> read;
};

/// Holds the rows of a stream that are still needed. A picture that is whole already is simply passed on.
class RowWindow {
public:
    explicit RowWindow(const Image& whole);
    explicit RowWindow(RowStream stream, std::shared_ptr<Allocator> allocator = heap());

    [[nodiscard]] Size size() const { return stream_.size; }
    [[nodiscard]] Depth depth() const { return stream_.depth; }
    [[nodiscard]] bool opaque() const { return stream_.opaque; }

    /// Reads on until it holds the rows from `top` up to `bottom`. Those above `top` may go, and cannot be had again.
    const ImagePart& reach(int top, int bottom);
    const ImagePart& reach_all() { return reach(0, size().height); }
    [[nodiscard]] const ImagePart& held() const { return held_; }

private:
    void read_on(int top, int bottom);

    RowStream stream_;
    std::shared_ptr<Allocator> allocator_;
    ImagePart held_;
    /// Behind `held_`, with room to spare.
    Image memory_;
};

} // namespace lorikeet
