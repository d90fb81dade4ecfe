#pragma once

#include "engine/core/image/geometry.hpp"
#include "engine/core/system/memory.hpp"

#include <atomic>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace lorikeet {

enum class Depth : std::uint8_t { u8, u16, f32 };

constexpr std::size_t bytes_per_pixel(Depth depth, int channels = 4) {
    return static_cast<std::size_t>(channels) << static_cast<unsigned>(depth);
}

/// Floats are held to what fp16 can hold.
constexpr float largest_float_sample = 65504;

/// Calls `action` with a value of the type that holds one channel at this depth.
template <class Action>
decltype(auto) with_sample_type(Depth depth, Action&& action) {
    if (depth == Depth::u8) {
        return action(std::uint8_t{});
    }
    if (depth == Depth::u16) {
        return action(std::uint16_t{});
    }
    return action(float{});
}

/// The sample that means white, or opaque.
template <class Sample>
constexpr Sample full_scale = std::is_integral_v<Sample> ? std::numeric_limits<Sample>::max() : Sample{1};

template <class Sample>
constexpr float to_unit(Sample sample) {
    return static_cast<float>(sample) * (1.0F / full_scale<Sample>);
}

/// Integer samples clamp and round; NaN becomes 0.
template <class Sample>
constexpr Sample from_unit(float value) {
    if constexpr (std::is_integral_v<Sample>) {
        const float raised = value > 0.0F ? value : 0.0F;
        const float clamped = raised < 1.0F ? raised : 1.0F;
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround does not vectorise
        return static_cast<Sample>(static_cast<int>(clamped * full_scale<Sample> + 0.5F));
    } else {
        return value;
    }
}

/// Larger images are refused, whether a file declares one or a step would make one.
constexpr int usual_megapixel_limit = 500;
constexpr int highest_megapixel_limit = 2000;
constexpr int max_side = 1'000'000;

/// Throws an Error if an image of this size is past the limits of this thread's Host.
void check_size(double width, double height);

/// How an image's rows lie in memory.
struct Layout {
    /// Grey, RGB or RGBA.
    int channels = 4;
    /// Bytes from one row to the next.
    std::size_t stride = 0;
    /// For floats from outside, which may be anything. They are made finite as they are read.
    bool is_unchecked = false;
    /// If given, it is set when a colour is written to a grey image.
    std::atomic<bool>* lost_color = nullptr;
};

/// Pixels with straight alpha. Copies share the pixels, as with std::span; so does part(). They are plain RGBA, except
/// that a plan without networks may start from and end in any layout, and so work on another program's arrays.
class Image {
public:
    /// Rows start at multiples of this many pixels, so that a GPU thread can move 16 bytes at once.
    static constexpr int row_alignment = 4;

    Image() = default;
    /// The pixels are not initialised.
    Image(Size size, Depth depth, Allocator& allocator = *heap());

    [[nodiscard]] bool empty() const { return block_ == nullptr; }
    [[nodiscard]] Size size() const { return size_; }
    [[nodiscard]] int width() const { return size_.width; }
    [[nodiscard]] int height() const { return size_.height; }
    [[nodiscard]] Depth depth() const { return depth_; }
    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] int channels() const { return layout_.channels; }
    [[nodiscard]] std::size_t stride() const { return layout_.stride; }
    [[nodiscard]] std::size_t pixel_bytes() const { return bytes_per_pixel(depth_, channels()); }
    [[nodiscard]] bool is_plain() const { return channels() == 4 && !layout_.is_unchecked; }
    [[nodiscard]] const Block& block() const { return *block_; }

    /// Of the first pixel in the block.
    [[nodiscard]] std::size_t offset() const { return offset_; }
    /// Pixels in a GPU's own memory have no row(). Only the engine that owns that GPU can read them.
    [[nodiscard]] bool is_on_host() const { return first_ != nullptr; }

    /// Whether the two are views of the very same pixels.
    [[nodiscard]] bool is(const Image& other) const {
        return block_ == other.block_ && offset_ == other.offset_ && size_ == other.size_;
    }

    /// A promise that every alpha is full, which lets filters skip that channel.
    [[nodiscard]] bool opaque() const { return opaque_; }
    void set_opaque(bool opaque) { opaque_ = opaque; }

    // See Layout.
    void set_unchecked(bool is_unchecked) { layout_.is_unchecked = is_unchecked; }
    [[nodiscard]] Image noting_color_in(std::atomic<bool>& lost_color) const {
        Image noting = *this;
        noting.layout_.lost_color = &lost_color;
        return noting;
    }

    template <class Sample = std::byte>
    [[nodiscard]] Sample* row(int y) const {
        return reinterpret_cast<Sample*>(first_ + static_cast<std::size_t>(y) * stride());
    }
    [[nodiscard]] std::byte* pixel(int x, int y) const { return row(y) + static_cast<std::size_t>(x) * pixel_bytes(); }

    [[nodiscard]] Image part(const Rect& rect) const;

    /// An image laid over `block`, starting `offset` bytes in.
    static Image within(std::shared_ptr<Block> block, std::size_t offset, Size size, Depth depth);
    /// The same from its start, in any layout. No GPU may reach the block.
    static Image laid_out(std::shared_ptr<Block> block, Size size, Depth depth, const Layout& layout);
    /// With nothing between its rows, in memory that no GPU reaches.
    static Image packed(Size size, Depth depth, int channels, Allocator& allocator);
    static std::size_t bytes_needed(Size size, Depth depth);

private:
    void start_at(std::size_t offset);

    std::shared_ptr<Block> block_;
    std::size_t offset_ = 0;
    std::byte* first_ = nullptr;
    Layout layout_;
    Size size_;
    Depth depth_ = Depth::u8;
    bool opaque_ = false;
};

/// Some of a picture's pixels, and where they lie in it.
struct ImagePart {
    Image pixels;
    Rect rect;

    static ImagePart whole(const Image& image) { return {image, Rect::of(image.size())}; }
    /// `part` is in the picture's coordinates.
    [[nodiscard]] Image at(const Rect& part) const { return pixels.part(part.moved(-rect.x, -rect.y)); }
};

/// The images must agree in size and depth, but not in layout.
void copy_pixels(const Image& from, const Image& to);

[[nodiscard]] Image clone(const Image& image, Allocator& allocator = *heap());
/// The image itself if it is plain, and otherwise a clone, which is.
[[nodiscard]] Image as_plain(const Image& image, Allocator& allocator);

/// Whether every alpha is full, found by looking.
bool is_opaque(const Image& image);
bool is_grey(const Image& image);

/// The largest difference in any channel between two images of one size, in levels of 255.
double largest_difference(const Image& a, const Image& b);

} // namespace lorikeet
