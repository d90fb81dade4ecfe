#pragma once

#include "engine/core/image/image.hpp"

#include <array>

namespace lorikeet::python {

/// Pixels in Python's memory, with any strides. Whoever made it keeps them alive.
struct Array {
    std::byte* first = nullptr;
    Size size;
    int channels = 1;
    Depth depth = Depth::u8;
    /// In bytes, to the next row, pixel and channel.
    std::array<std::ptrdiff_t, 3> steps{};

    /// Whether the engine can work on it where it lies.
    [[nodiscard]] bool has_rows() const;
    /// By the span of their addresses, so it may err towards yes.
    [[nodiscard]] bool may_overlap(const Array& other) const;

    /// The same memory. It must have rows.
    [[nodiscard]] Image borrowed() const;
    /// To read from: the same memory if it has rows, and otherwise a copy.
    [[nodiscard]] Image as_source(Allocator& allocator) const;
    /// `from` has its size, depth and channels.
    void fill(const Image& from) const;
};

} // namespace lorikeet::python
