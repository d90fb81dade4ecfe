#include "app/python/native/arrays.hpp"

#include "engine/core/system/simd.hpp"
#include "engine/core/threads/parallel.hpp"

#include <bit>
#include <utility>

namespace lorikeet::python {
namespace {

class BorrowedBlock final : public Block {
public:
    explicit BorrowedBlock(std::span<std::byte> bytes) : bytes_(bytes) {}
    [[nodiscard]] std::span<std::byte> bytes() const override { return bytes_; }

private:
    std::span<std::byte> bytes_;
};

/// The lowest address, and the one after the highest.
std::pair<std::intptr_t, std::intptr_t> span_of(const Array& array) {
    const std::array lengths{array.size.height, array.size.width, array.channels};
    std::pair span{std::bit_cast<std::intptr_t>(array.first), std::bit_cast<std::intptr_t>(array.first)};
    for (std::size_t axis = 0; axis < lengths.size(); ++axis) {
        (array.steps[axis] < 0 ? span.first : span.second) += array.steps[axis] * (lengths[axis] - 1);
    }
    return {span.first, span.second + std::intptr_t(bytes_per_pixel(array.depth, 1))};
}

/// Calls `move` with each sample's bytes in the row of the array, and in that of a packed image.
template <std::ptrdiff_t Bytes, int Channels, class Move>
void walk_row(std::byte* row, std::ptrdiff_t pixel_step, std::ptrdiff_t channel_step, std::byte* packed, int width,
              Move move) {
    const auto walk = [=](auto known_step) {
        vectorised([=] {
            LORIKEET_INDEPENDENT
            for (std::ptrdiff_t x = 0; x < width; ++x) {
                for (std::ptrdiff_t c = 0; c < Channels; ++c) {
                    move(row + x * known_step + c * channel_step, packed + (x * Channels + c) * Bytes, Bytes);
                }
            }
        });
    };
    // Planes, as PyTorch keeps them, vectorise once the compiler knows their step.
    pixel_step == Bytes ? walk(std::integral_constant<std::ptrdiff_t, Bytes>()) : walk(pixel_step);
}

template <class Move>
void walk(const Array& array, const Image& image, Move move) {
    with_sample_type(array.depth, [&]<class Sample>(Sample) {
        constexpr std::array by_channels{walk_row<sizeof(Sample), 1, Move>, walk_row<sizeof(Sample), 3, Move>,
                                         walk_row<sizeof(Sample), 4, Move>};
        const std::array steps = array.steps;
        const bool is_whole = std::cmp_equal(steps[1], image.pixel_bytes()) && steps[2] == sizeof(Sample);
        parallel_rows(array.size, [&](int y) {
            std::byte* const row = array.first + y * steps[0];
            is_whole ? move(row, image.row(y), image.width() * image.pixel_bytes())
                     : by_channels.at(array.channels / 2)(row, steps[1], steps[2], image.row(y), image.width(), move);
        });
    });
}

} // namespace

bool Array::has_rows() const {
    const auto sample = std::ptrdiff_t(bytes_per_pixel(depth, 1));
    // RGBA is read in words.
    const std::ptrdiff_t alignment = channels == 4 ? 4 : sample;
    return steps[2] == sample && steps[1] == channels * sample && steps[0] >= size.width * steps[1] &&
           steps[0] % alignment == 0 && std::bit_cast<std::intptr_t>(first) % alignment == 0;
}

bool Array::may_overlap(const Array& other) const {
    const auto [begin, end] = span_of(*this);
    const auto [other_begin, other_end] = span_of(other);
    return begin < other_end && other_begin < end;
}

Image Array::borrowed() const {
    const auto [begin, end] = span_of(*this);
    return Image::laid_out(std::make_shared<BorrowedBlock>(std::span(first, std::size_t(end - begin))), size, depth,
                           {.channels = channels, .stride = std::size_t(steps[0])});
}

Image Array::as_source(Allocator& allocator) const {
    Image image = has_rows() ? borrowed() : Image::packed(size, depth, channels, allocator);
    if (!has_rows()) {
        walk(*this, image, [](const std::byte* own, std::byte* to, std::size_t bytes) { std::memcpy(to, own, bytes); });
    }
    image.set_unchecked(depth == Depth::f32);
    image.set_opaque(channels < 4);
    return image;
}

void Array::fill(const Image& from) const {
    walk(*this, from, [](std::byte* own, const std::byte* made, std::size_t bytes) { std::memcpy(own, made, bytes); });
}

} // namespace lorikeet::python
