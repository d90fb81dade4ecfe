#pragma once

#include "engine/core/image/words.hpp"
#include "engine/filters/operation.hpp"

/// Ways around the CPU's planes of floats. The operations that filters share offer them and engine/render/cpu takes
/// them; a filter has nothing to do with them. Each is optional.
namespace lorikeet::filters {

struct PixelShortcuts {
    /// From 8-bit pixels to 8-bit pixels in one loop, for when nothing is fused with it. Of the run, it reads only the
    /// place and the count.
    std::function<void(const PixelRun&, const Word* from, Word* to)> bytes;
    /// The same from RGB to RGB, for a count that is a multiple of `rgb_group`.
    std::function<void(const PixelRun&, const std::uint8_t* from, std::uint8_t* to)> rgb_bytes;
    static constexpr int rgb_group = 64;
    /// Whether each channel of the result depends on the same channel of the input alone, so that 8-bit pixels can go
    /// through a table. Worth saying only if the function costs more than three lookups.
    bool tabulate = false;
};

/// Makes `count` pixels from (x, y) out of an opaque 8-bit image, whose edges repeat. They have its channels.
using ByteRows = std::function<void(const Image& in, int x, int y, int count, std::uint8_t* out)>;

struct AreaShortcuts {
    /// For an operation that only picks among its input's values, which can then stay as they are stored. `in` covers
    /// what `out` needs of the image, and has as many channels. It is not used on transparency that needs weighing.
    std::function<void(const ImagePart& in, const ImagePart& out)> stored;
    Depth deepest_stored = Depth::f32;
    /// For when the operation is all that there is to do, with the one before it if that is its first half.
    ByteRows byte_rows;
    bool is_second_half = false;
};

template <class Shortcuts>
std::shared_ptr<const Shortcuts> offer(Shortcuts shortcuts) {
    return std::make_shared<const Shortcuts>(std::move(shortcuts));
}

} // namespace lorikeet::filters
